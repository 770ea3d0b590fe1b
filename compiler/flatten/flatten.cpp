#include "compiler/flatten/flatten.h"

#include "compiler/support/limits.h"

namespace devsc {
namespace {

class Flattener {
 public:
  Flattener(const Network& network, bool traced)
      : network_(network), closure_{&network, traced, {}, {}, {}}, counts_(network.port_count, unknown) {}

  Closure run(Diagnostics& diagnostics) {
    add_in_tie_order(root_instance);
    const std::vector<bool> starts = find_starts(diagnostics);
    closure_.first_route.reserve(network_.port_count + 1);
    for (std::uint32_t port = 0; port < network_.port_count; ++port) {
      closure_.first_route.push_back(closure_.route_ends.size());
      if (starts[port]) follow(PortId(port));
    }
    closure_.first_route.push_back(closure_.route_ends.size());
    return std::move(closure_);
  }

 private:
  static constexpr std::uint32_t unknown = UINT32_MAX;

  void add_in_tie_order(InstanceId instance) {
    closure_.order.push_back(instance);
    if (network_.model_of(instance).atomic) return;
    for (const InstanceId child :
         network_.program->parallel ? network_.children(instance) : network_.children_in_tie_order(instance)) {
      add_in_tie_order(child);
    }
  }

  // How many routes go on from a port, saturating just past the limit. One that ends at a Stage counts even if nothing
  // lies behind it, since the Stage's code still runs.
  std::uint32_t count(PortId port) {
    if (counts_[port.index()] != unknown) return counts_[port.index()];
    std::size_t total = 0;
    for (const Link& link : network_.links_from(port)) {
      const Endpoint target = network_.target(link);
      const bool is_end = network_.model_of(target.instance).atomic || target.instance == root_instance;
      total +=
          is_end ? 1 : std::max<std::uint32_t>(count(link.target), network_.coupling(link, target).computes() ? 1 : 0);
    }
    return counts_[port.index()] = std::min(total, limits::routes + 1);
  }

  std::vector<bool> find_starts(Diagnostics& diagnostics) {
    std::vector<bool> starts(network_.port_count, closure_.traced);
    std::size_t total = 0;
    for (std::size_t id = 0; id < network_.instances.size(); ++id) {
      if (id > 0 && !network_.model_of(InstanceId(id)).atomic) continue;
      const std::uint32_t end =
          id + 1 < network_.instances.size() ? network_.instances[id + 1].first_port : network_.port_count;
      for (std::uint32_t port = network_.instances[id].first_port; port < end; ++port) {
        starts[port] = true;
        total += count(PortId(port));
        if (total <= limits::routes) continue;
        diagnostics.fatal(network_.coupling(network_.links_from(PortId(port))[0]).where, Diag::TooLarge,
                          "too many routes after flattening: the limit is 2^28 (268,435,456)");
      }
    }
    for (const Link& link : network_.links) {
      if (!starts[link.target.index()] && network_.coupling(link).computes()) starts[link.target.index()] = true;
    }
    return starts;
  }

  // Depth first, in the order written: bag order.
  void follow(PortId port) {
    for (const Link& link : network_.links_from(port)) {
      const Endpoint target = network_.target(link);
      if (closure_.on_arrival(target) || network_.coupling(link, target).computes()) {
        closure_.route_ends.push_back(&link - network_.links.data());
      } else if (count(link.target) > 0) {
        follow(link.target);
      }
    }
  }

  const Network& network_;
  Closure closure_;
  std::vector<std::uint32_t> counts_;
};

}  // namespace

Closure flatten(const Network& network, bool traced, Diagnostics& diagnostics) {
  return Flattener(network, traced).run(diagnostics);
}

}  // namespace devsc
