// Groups routes by where they start and end. Code is generated once for each group, and a table says which components.
#pragma once

#include <cmath>
#include <deque>

#include "compiler/codegen/plan/facts.h"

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
  RouteStart* onward = nullptr;  // for a Stage or a Tap
  bool small_values = true;      // all who send here emit small constants, whose sum cannot overflow
  double most_a_step = 0;        // of the number of messages that one component gets here, and of their sum as ints
};

// Where routes start: an output of some atomic model, a root input, or what follows a Stage or a Tap.
//
// In the table, a list of routes is a count, unless it is always `fan_out`, and then for each route:
// the distance in words to its record, [which destination], [its index], [where its onward list is].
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
struct PortSlot {
  RouteStart* source;
  bool array;
  std::uint32_t word = 0;
  bool direct = false;  // if not, the slot points to a list, or for an array to a table of lists
};
using Sender = std::vector<PortSlot>;

class Routing {
 public:
  Routing(const Closure& closure, const Facts& facts);
  Routing(const Routing&) = delete;

  const Sender& outputs(ModelId atomic) const { return senders_.at(atomic); }
  const Sender& root_inputs() const { return root_inputs_; }
  const std::deque<Destination>& destinations() const { return destinations_; }

  // The position of the route's destination among the source's.
  std::size_t position(const RouteStart& source, const Route& route) const;
  // The component whose record a route points to.
  InstanceId holder(const Route& route) const;

  // The routes that follow a Stage or a Tap.
  template <class Visit>
  void for_each_onward(const Route& route, const Visit& visit) const {
    if (route.kind == Route::Stage) return closure_.for_each_route_into(route.at, visit);
    closure_.for_each_route_from(route.at, visit);
  }

  // Stands for one Stage or Tap of one instance.
  std::size_t identity(const Route& route) const {
    const Network& network = *closure_.network;
    return route.kind == Route::Stage ? route.link - network.links.data()
                                      : network.links.size() + network.port_id(route.at).index();
  }

 private:
  using Key = std::tuple<Route::Kind, ModelId, bool, std::uint32_t>;

  Key key(const Route& route) const;
  Sender make_sender(const std::vector<Port>& ports, FunctionId output);
  void survey_sender(const Sender& sender, InstanceId instance, bool output);
  template <class ForEachRoute>
  void survey_list(RouteStart& source, const ForEachRoute& for_each_route);
  void survey_onward(RouteStart& source, const Route& route);
  Destination& destination(RouteStart& source, const Route& route);

  const Closure& closure_;
  const Program& program_;
  std::deque<RouteStart> sources_;
  std::deque<Destination> destinations_;
  std::map<Key, Destination*> known_;
  std::map<ModelId, Sender> senders_;
  Sender root_inputs_;
  std::vector<bool> surveyed_;
};

}  // namespace devsc
