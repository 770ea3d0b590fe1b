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

  // What happens to a message that arrives at this port, if that is anything but going on.
  std::optional<Route> on_arrival(const Endpoint& port) const {
    if (!port.output && network->model_of(port.instance).atomic) return Route{Route::Input, port};
    if (port.output && port.instance == root_instance) return Route{Route::Output, port};
    return traced ? std::optional(Route{Route::Tap, port}) : std::nullopt;
  }

  // Visits the routes of a message that goes on from an atomic component's output, a root input, or a Tap.
  template <class Visit>
  void for_each_route_from(const Endpoint& port, const Visit& visit) const {
    if (port.output && port.instance == root_instance) return visit(Route{Route::Output, port});
    const std::uint32_t id = network->port_id(port).index();
    for (std::uint32_t route = first_route[id]; route < first_route[id + 1]; ++route) {
      const Link& link = network->links[route_ends[route]];
      const Endpoint target = network->target(link);
      visit(network->coupling(link, target).computes() ? Route{Route::Stage, target, &link} : *on_arrival(target));
    }
  }

  // Likewise for one that arrives at a root input or a Stage's target.
  template <class Visit>
  void for_each_route_into(const Endpoint& port, const Visit& visit) const {
    if (const std::optional<Route> route = on_arrival(port)) return visit(*route);
    for_each_route_from(port, visit);
  }
};

}  // namespace devsc
