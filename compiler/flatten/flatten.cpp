#include "compiler/flatten/flatten.h"

namespace devsc {
namespace {

class Flattener {
 public:
  Flattener(const Network& network, bool traced, std::size_t route_limit)
      : network_(network), closure_{&network, traced}, route_limit_(route_limit) {}

  Closure run(Diagnostics& diagnostics) {
    closure_.order.reserve(network_.instances.size());
    add_in_tie_order(root_instance);
    find_gates();
    const std::vector<bool> starts = find_starts(diagnostics);
    closure_.route_ends.reserve(network_.links.size());
    closure_.first_route.reserve(network_.port_count + 1);
    for (std::uint32_t port = 0; port < network_.port_count; ++port) {
      closure_.first_route.push_back(closure_.route_ends.size());
      if (starts[port]) follow(network_.links_from(PortId(port)), closure_.route_ends);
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

  void find_gates() {
    std::set<const Coupling*> seen;
    for (const Link& link : network_.links) {
      if (link.target || !seen.insert(&network_.coupling(link)).second) continue;
      for (const PortRef& receiver : network_.coupling(link).receivers) {
        if (!(*network_.program)[receiver.model].atomic)
          closure_.gates.insert({receiver.model, !receiver.component, receiver.port});
      }
    }
  }

  // Whether it is open, or leads to an atomic component, out of the root or out of an element.
  bool is_last(const Link& link) const {
    return !link.target || link.instance == root_instance || network_.model_of(link.instance).atomic ||
           network_.is_pattern(link.instance);
  }

  bool starts_routes(InstanceId instance) const {
    const ModelId model = network_[instance].model;
    const auto gate = closure_.gates.lower_bound({model, false, 0});
    return instance == root_instance || network_.model_of(instance).atomic || network_.is_pattern(instance) ||
           (gate != closure_.gates.end() && gate->model == model);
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
      if (!starts_routes(InstanceId(id))) continue;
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
      if (link.target && !starts[link.target.index()] && network_.coupling(link).computes())
        starts[link.target.index()] = true;
    }
    return starts;
  }

  // Depth first, in the order written: bag order.
  void follow(std::span<const Link> links, std::vector<std::uint32_t>& ends) {
    for (std::size_t at = 0; at < links.size(); at += 1 + network_.body(links[at]).size()) {
      const Link& link = links[at];
      if (is_last(link) || closure_.traced || network_.coupling(link).computes()) {
        ends.push_back(&link - network_.links.data());
      } else if (count_behind(link) > 0) {
        follow(network_.links_from(link.target), ends);
      }
      if (!network_.body(link).empty() && !closure_.loop_ends.contains(&link))
        follow(network_.body(link), closure_.loop_ends[&link]);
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
