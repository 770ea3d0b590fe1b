#include "compiler/elaborate/wiring.h"

#include <algorithm>
#include <numeric>

#include "compiler/eval/evaluator.h"
#include "compiler/support/diagnostics/models.h"
#include "compiler/support/limits.h"

namespace devsc {
namespace {

[[noreturn]] void fail_port_index(Word index, Word length, const Node& at, InstanceId instance) {
  std::string cause;
  devs::format_fault(devs::sink_into(cause), devs::Fault::PortIndex, index, length, 0);
  throw ModelError(cause, {at.where, instance});
}

}  // namespace

Wiring::Wiring(Network& network, Diagnostics& diagnostics) : network_(network), diagnostics_(diagnostics) {
  network_.captures.emplace_back();
}

PortId Wiring::port(InstanceId instance, bool output, std::uint32_t declared, Word index, const Node& at) const {
  const std::uint32_t first = network_.port_id({instance, output, declared}).index();
  const std::uint32_t length = network_.port_id({instance, output, declared + 1}).index() - first;
  if (index >= length) fail_port_index(index, length, at, instance);
  return PortId(first + index);
}

void Wiring::couple(InstanceId owner, const Node& statement, std::span<Value> operands) {
  const Coupling& coupling = network_.model_of(owner).couplings[statement.index];
  const InstanceId from(operands[0].as_word());
  const InstanceId to(operands[2].as_word());
  if (from == to && !network_.program->parallel)
    diagnostics_.report(statement.where, Diag::SelfCoupling, network_.path(from));
  if (written_.size() == limits::routes) {
    diagnostics_.fatal(statement.where, Diag::TooLarge, "too many couplings: the limit is 2^28 (268,435,456) routes");
  }
  std::uint32_t captures = 0;
  if (coupling.captures != nullptr) {
    const Value held = Value::of_items(Value::Items({operands.begin() + 4, operands.end()}));
    const auto [known, fresh] = known_captures_.emplace(held, network_.captures.size());
    if (fresh) network_.captures.push_back(held);
    captures = known->second;
  }
  const PortId source = port(from, from != owner, coupling.source.port, operands[1].as_word(), statement[1]);
  const PortId target = port(to, to == owner, coupling.target.port, operands[3].as_word(), statement[3]);
  written_.push_back({source, {target, to, statement.index, captures}});
  if (coupled_.size() < network_.instances.size()) coupled_.resize(network_.instances.size());
  for (const InstanceId end : {from, to}) {
    if (end != owner) coupled_[end.index()] = true;
  }
}

void Wiring::finish() {
  // A counting sort, which keeps the order written.
  std::vector<std::uint32_t>& first = network_.first_link;
  first.assign(network_.port_count + 2, 0);
  for (const Written& each : written_) ++first[each.source.index() + 2];
  std::partial_sum(first.begin(), first.end(), first.begin());
  network_.links.resize(written_.size());
  for (; !written_.empty(); written_.pop_front())
    network_.links[first[written_.front().source.index() + 1]++] = written_.front().link;
  first.pop_back();

  std::size_t instance = 0;
  for (std::uint32_t port = 0; port < network_.port_count; ++port) {
    while (instance + 1 < network_.instances.size() && network_.instances[instance + 1].first_port <= port) ++instance;
    if (first[port + 1] - first[port] > 1) refuse_duplicates(InstanceId(instance), PortId(port));
  }
  warn_of_uncoupled();
}

void Wiring::refuse_duplicates(InstanceId instance, PortId source) {
  const std::span<const Link> links = network_.links_from(source);
  // All the links from one port are written in one model.
  const std::vector<Coupling>& couplings = network_.model_of(network_.owner(links[0])).couplings;
  scratch_.clear();
  for (const Link& link : links) {
    if (couplings[link.coupling].plain) scratch_.push_back(&link);
  }
  std::ranges::sort(scratch_, {}, [](const Link* link) { return std::pair(link->target, link); });
  const auto twice = std::ranges::adjacent_find(scratch_, {}, &Link::target);
  if (twice == scratch_.end()) return;
  const Location first = couplings[twice[0]->coupling].where;
  const Location second = couplings[twice[1]->coupling].where;
  Diagnostic& error = diagnostics_.report(second, Diag::DuplicateCoupling, name(network_.endpoint(instance, source)),
                                          name(network_.target(**twice)));
  if (first != second) error.note(first, "the first is here");
}

std::string Wiring::name(const Endpoint& endpoint) const {
  return (endpoint.instance == root_instance ? "" : network_.path(endpoint.instance) + ".") +
         network_.port_name(endpoint);
}

void Wiring::warn_of_uncoupled() {
  coupled_.resize(network_.instances.size());
  std::set<Location> warned;
  for (std::size_t id = 1; id < network_.instances.size(); ++id) {
    const Instance& instance = network_.instances[id];
    const std::uint32_t end =
        id + 1 < network_.instances.size() ? network_.instances[id + 1].first_port : network_.port_count;
    if (coupled_[id] || instance.first_port == end) continue;
    const Location where = network_.model_of(instance.parent).components[instance.declaration].where;
    if (warned.insert(where).second) diagnostics_.report(where, Diag::Uncoupled, network_.path(InstanceId(id)));
  }
}

}  // namespace devsc
