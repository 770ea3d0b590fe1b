// The closure: the whole network as one atomic model, whose messages go straight from sender to receiver.
#pragma once

#include "compiler/ir/network.h"

namespace devsc {

// One thing that happens to a message.
struct Route {
  enum Kind {
    Input,   // it reaches an atomic component
    Output,  // it leaves the root
    Stage,   // it is filtered or translated by `link`, and arrives at that link's target
    Tap,     // it is traced at a coupled model's port, and goes on from there
  };

  Kind kind;
  Endpoint at;  // for a Stage, the link's target
  const Link* link = nullptr;
};

struct Closure {
  const Network* network = nullptr;
  bool traced = false;  // whether the ports of coupled models are kept, as Taps

  // Every instance, parents first, with each model's children in tie order. In Parallel DEVS that is declaration order.
  std::vector<InstanceId> order;

  // By port, for those where routes start: the links in which they end, in bag order.
  std::vector<std::uint32_t> first_route;
  std::vector<std::uint32_t> route_ends;

  // What happens to a message that arrives at this port. In a closure that is not traced, a Tap is passed over.
  Route::Kind on_arrival(const Endpoint& port) const {
    if (port.output) return port.instance == root_instance ? Route::Output : Route::Tap;
    return network->model_of(port.instance).atomic ? Route::Input : Route::Tap;
  }

  // Visits the routes of a message that goes on from an atomic component's output, a root input, or a Tap.
  template <class Visit>
  void for_each_route_from(const Endpoint& port, const Visit& visit) const {
    if (port.output && port.instance == root_instance) return visit(Route{Route::Output, port});
    const std::uint32_t id = network->port_id(port).index();
    for (std::uint32_t route = first_route[id]; route < first_route[id + 1]; ++route) {
      const Link& link = network->links[route_ends[route]];
      const Endpoint target = network->target(link);
      const bool computes = network->coupling(link, target).computes();
      visit(Route{computes ? Route::Stage : on_arrival(target), target, computes ? &link : nullptr});
    }
  }

  // Likewise for one that arrives at a root input or a Stage's target.
  template <class Visit>
  void for_each_route_into(const Endpoint& port, const Visit& visit) const {
    if (const Route::Kind kind = on_arrival(port); traced || kind != Route::Tap) return visit(Route{kind, port});
    for_each_route_from(port, visit);
  }
};

}  // namespace devsc
