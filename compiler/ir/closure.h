// The closure: the whole network as one atomic model, whose messages go straight from sender to receiver.
#pragma once

#include <set>

#include "compiler/ir/network.h"

namespace devsc {

// One thing that happens to a message.
struct Route {
  enum Kind {
    Input,   // it reaches an atomic component
    Output,  // it leaves the root
    Stage,   // it is filtered or translated by `link`, and arrives at that link's target; or the link is open
    Tap,     // it is traced at a coupled model's port, and goes on from there
    Exit,    // it leaves an element of a dynamic array, and goes on in the array's owner
  };

  Kind kind;
  Endpoint at;  // for a Stage, the link's target; for an open one, only its owner
  const Link* link = nullptr;
};

// A port of a coupled model to which messages are addressed. Routes start there, in each component of the model.
struct Gate {
  ModelId model;
  bool output;
  std::uint32_t port;

  auto operator<=>(const Gate&) const = default;
};

struct Closure {
  const Network* network = nullptr;
  bool traced = false;  // whether the ports of coupled models are kept, as Taps

  // Every instance, parents first, with each model's children in tie order. In Parallel DEVS that is declaration order.
  std::vector<InstanceId> order = {};

  // By port, for those where routes start: the links in which they end, in bag order.
  std::vector<std::uint32_t> first_route = {};
  std::vector<std::uint32_t> route_ends = {};
  std::map<const Link*, std::vector<std::uint32_t>> loop_ends = {};  // likewise for what stands in each Loop
  std::set<Gate> gates = {};

  // What happens to a message that arrives at this port. In a closure that is not traced, a Tap is passed over.
  Route::Kind on_arrival(const Endpoint& port) const {
    if (port.output) return port.instance == root_instance ? Route::Output : Route::Tap;
    return network->model_of(port.instance).atomic ? Route::Input : Route::Tap;
  }

  // Visits the routes of a message that goes on from an atomic component's output, a root input, or a Tap.
  template <class Visit>
  void for_each_route_from(const Endpoint& port, const Visit& visit) const {
    if (port.output && port.instance == root_instance) return visit(Route{Route::Output, port});
    if (!port.output || !network->is_pattern(port.instance)) return visit_all(ends_from(port), visit);
    if (!ends_from(port).empty()) visit(Route{Route::Exit, port});
  }

  // Likewise for one that arrives at a root input, a Gate or a Stage's target.
  template <class Visit>
  void for_each_route_into(const Endpoint& port, const Visit& visit) const {
    if (const Route::Kind kind = on_arrival(port); traced || kind != Route::Tap) return visit(Route{kind, port});
    for_each_route_from(port, visit);
  }

  // Likewise after a Stage, a Tap or an Exit. Of open links, only a Loop has routes after it.
  template <class Visit>
  void for_each_route_after(const Route& route, const Visit& visit) const {
    if (route.kind == Route::Tap) return for_each_route_from(route.at, visit);
    if (route.kind == Route::Exit) return visit_all(ends_from(route.at), visit);
    if (route.link->target) return for_each_route_into(route.at, visit);
    if (const auto loop = loop_ends.find(route.link); loop != loop_ends.end()) visit_all(loop->second, visit);
  }

 private:
  std::span<const std::uint32_t> ends_from(const Endpoint& port) const {
    const std::uint32_t id = network->port_id(port).index();
    return {route_ends.data() + first_route[id], route_ends.data() + first_route[id + 1]};
  }

  template <class Visit>
  void visit_all(std::span<const std::uint32_t> ends, const Visit& visit) const {
    for (const std::uint32_t end : ends) {
      const Link& link = network->links[end];
      const Endpoint target = link.target ? network->target(link) : Endpoint{link.instance, true};
      if (network->coupling(link, target).computes()) {
        visit(Route{Route::Stage, target, &link});
      } else {
        for_each_route_into(target, visit);
      }
    }
  }
};

}  // namespace devsc
