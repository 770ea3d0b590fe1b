#include "compiler/flatten/flatten.h"

namespace devsc {
namespace {

class Flattener {
 public:
  Flattener(const Network& network, bool traced, std::size_t route_limit)
      : network_(network), closure_{&network, traced, {}, {}, {}}, route_limit_(route_limit) {}

  Closure run(Diagnostics& diagnostics) {
    closure_.order.reserve(network_.instances.size());
    add_in_tie_order(root_instance);
    const std::vector<bool> starts = find_starts(diagnostics);
    closure_.route_ends.reserve(network_.links.size());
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

  // Whether it leads to an atomic component or out of the root.
  bool is_last(const Link& link) const {
    return link.instance == root_instance || network_.model_of(link.instance).atomic;
  }

  // How many routes go on from a port, saturating just past the limit. One that ends at a Stage counts even if nothing
  // lies behind it, since the Stage's code still runs.
  std::uint32_t count(PortId port) {
    std::size_t total = 0;
    for (const Link& link : network_.links_from(port)) {
      total += is_last(link) ? 1 : std::max<std::uint32_t>(count_behind(link), network_.coupling(link).computes());
    }
    return std::min(total, route_limit_ + 1);
  }

  std::uint32_t count_behind(const Link& link) {
    counts_.resize(network_.port_count, unknown);  // a flat network never needs them
    std::uint32_t& known = counts_[link.target.index()];
    if (known == unknown) known = count(link.target);
    return known;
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
        if (total <= route_limit_) continue;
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
      if (is_last(link) || closure_.traced || network_.coupling(link).computes()) {
        closure_.route_ends.push_back(&link - network_.links.data());
      } else if (count_behind(link) > 0) {
        follow(link.target);
      }
    }
  }

  const Network& network_;
  Closure closure_;
  std::size_t route_limit_;
  std::vector<std::uint32_t> counts_;
};

}  // namespace

Closure flatten(const Network& network, bool traced, Diagnostics& diagnostics, const limits::Adjustable& budget) {
  return Flattener(network, traced, budget.routes).run(diagnostics);
}

}  // namespace devsc
