// Groups routes by where they start and end. Code is generated once for each group, and a table says which components.
#pragma once

#include <cmath>
#include <deque>

#include "compiler/codegen/plan/facts.h"
#include "compiler/codegen/plan/keyed_filters.h"

namespace devsc {

struct RouteStart;

// Where a route can end: a port of some model, or one of its couplings.
struct Destination {
  Route::Kind kind;
  ModelId model;
  bool output = false;
  std::uint32_t member = 0;      // the port; for a Stage, the coupling
  Type type = nullptr;           // of the value that it takes
  bool indexed = false;          // by a lane of a port array, or by a Stage's captures
  RouteStart* onward = nullptr;  // for a Tap, an Exit, a Loop, and a Stage that is not open
  bool is_switchboard = false;   // a Stage that only finds the key, which picks one of its onward lists
  std::uint32_t number = 0;      // among all destinations
  bool small_values = true;      // all who send here emit small constants, whose sum cannot overflow
  double most_a_step = 0;        // of the number of messages that one component gets here, and of their sum as ints
};

// Where routes start: an output of some atomic model, a root input, a Gate, or what follows a destination.
//
// In the table, a list of routes is a count, unless it is always `fan_out`, and then for each route:
// the distance in words to its record, [which destination], [its index], [where its onward list is].
// A Switchboard's onward word leads to a count, and then for each key in order: its two halves, and where its list is.
struct RouteStart {
  Type type = nullptr;
  bool small_values = false;
  double most_a_step = HUGE_VAL;  // as a Destination's, over one route
  std::vector<Destination*> destinations = {};
  std::optional<std::uint32_t> fan_out = {};  // if all its lists have this many routes
  std::optional<std::uint32_t> lanes = {};    // if its port always has this many
  bool seen = false;                          // until then, an unset `fan_out` or `lanes` is only unknown
  bool indexed = false;                       // some destination is, so every route has a word for an index
  bool goes_on = false;                       // likewise for an onward list

  std::uint32_t index_word() const { return destinations.size() > 1 ? 2 : 1; }
  std::uint32_t onward_word() const { return index_word() + (indexed ? 1 : 0); }
  std::uint32_t route_words() const { return onward_word() + (goes_on ? 1 : 0); }
};

// The table has a block for each sender, with a slot for each port. A slot holds its lists, or where to find them.
// A coupled component's has those of its Gates, after the number of words that it and all below it take in the arena.
struct PortSlot {
  RouteStart* source;
  bool output;
  std::uint32_t port;
  bool array;
  std::uint32_t word = 0;
  bool direct = false;  // if not, the slot points to a list, or for an array to a table of lists
};
using Sender = std::vector<PortSlot>;

class Routing {
 public:
  Routing(const Closure& closure, const Facts& facts);
  Routing(const Routing&) = delete;

  // An atomic model's outputs, or a coupled model's Gates.
  const Sender& ports_of(ModelId model) const { return senders_.at(model); }
  // An atomic model's input that is addressed.
  const Destination& input(const PortRef& end) const {
    return *known_.at({Route::Input, end.model, false, end.port, nullptr});
  }
  const Sender& root_inputs() const { return root_inputs_; }
  const std::deque<Destination>& destinations() const { return destinations_; }

  // The position of the route's destination among the source's.
  std::size_t position(const RouteStart& source, const Route& route) const;
  std::size_t position(const RouteStart& source, const Switchboard& board) const;
  const KeyedFilters& keyed() const { return keyed_; }
  // The component whose record a route points to.
  InstanceId holder(const Route& route) const;

  template <class Visit>
  void for_each_route(const Endpoint& start, const Visit& visit) const {
    const bool is_emitted = start.output && closure_.network->model_of(start.instance).atomic;
    is_emitted ? closure_.for_each_route_from(start, visit) : closure_.for_each_route_into(start, visit);
  }

  // Stands for one Stage, Tap or Exit of one instance.
  std::size_t identity(const Route& route) const {
    const Network& network = *closure_.network;
    if (route.kind == Route::Stage) return route.link - network.links.data();
    return network.links.size() + 2 * std::size_t{network.port_id(route.at).index()} +
           (route.kind == Route::Exit ? 1 : 0);
  }
  // The component from which the routes after this one count their distances.
  InstanceId base_after(const Route& route) const {
    return route.kind == Route::Exit ? (*closure_.network)[route.at.instance].parent : holder(route);
  }

 private:
  // The type is that of a Loop's value, since one Loop serves all the sources in it.
  using Key = std::tuple<Route::Kind, ModelId, bool, std::uint32_t, Type>;

  Key key(const Route& route) const;
  Type type_in_loop(const Link& loop) const;
  void add_slot(Sender& sender, const Model& model, bool output, std::uint32_t port);
  Destination& find_or_add(const Key& key);
  void survey_sender(const Sender& sender, InstanceId instance);
  template <class ForEachRoute>
  void survey_list(RouteStart& source, const ForEachRoute& for_each_route);
  void survey(RouteStart& source, const Route& route);
  void survey(RouteStart& source, const Switchboard& board);
  static void note_length(RouteStart& source, std::uint32_t count);
  void survey_onward(RouteStart& source, const Route& route);
  Destination& destination(RouteStart& source, const Route& route);

  const Closure& closure_;
  const Program& program_;
  const Facts& facts_;
  KeyedFilters keyed_;
  std::map<const Coupling*, Destination*> switchboards_;  // by that of their first route
  std::deque<RouteStart> sources_;
  std::deque<Destination> destinations_;
  std::map<Key, Destination*> known_;
  std::map<ModelId, Sender> senders_;
  Sender root_inputs_;
  std::vector<bool> surveyed_;
};

}  // namespace devsc
