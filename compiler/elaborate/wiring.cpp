#include "compiler/elaborate/wiring.h"

#include <algorithm>
#include <numeric>

#include "compiler/eval/evaluator.h"
#include "compiler/support/diagnostics/models.h"
#include "compiler/support/diagnostics/structure.h"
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
  if (coupling.action == Coupling::Loop) {
    latest_runs_[statement.index] = ++runs_;
    return;
  }
  const InstanceId from(operands[0].as_word());
  const InstanceId to(operands[2].as_word());
  if (from == to && from != owner && !network_.program->parallel)
    diagnostics_.report(statement.where, Diag::SelfCoupling, network_.path(from));
  Link link{{}, owner, statement.index, intern_captures(coupling, to, operands.subspan(4))};
  if (to != owner) note_coupled(to);
  if (!coupling.address.empty()) check_open_target(owner, coupling);
  if (!coupling.is_open()) {
    link.target = port(to, to == owner, coupling.target.port, operands[3].as_word(), statement[3]);
    link.instance = to;
  }
  const bool from_each = from == owner && coupling.source.component;
  for (const InstanceId sender :
       from_each ? network_.array(owner, *coupling.source.component).elements : std::span(&from, 1)) {
    add(owner, port(sender, sender != owner, coupling.source.port, operands[1].as_word(), statement[1]), link,
        coupling);
    if (sender != owner) note_coupled(sender);
  }
}

std::uint32_t Wiring::intern_captures(const Coupling& coupling, InstanceId to, std::span<Value> captured) {
  if (coupling.captures == nullptr) return 0;
  if (coupling.captures_position()) captured.back() = Value::of_int(network_[to].position);
  const Value held = Value::of_items(Value::Items({captured.begin(), captured.end()}));
  const auto [known, fresh] = known_captures_.emplace(held, network_.captures.size());
  if (fresh) network_.captures.push_back(held);
  return known->second;
}

void Wiring::check_open_target(InstanceId owner, const Coupling& coupling) {
  if (!open_checked_.emplace(owner, &coupling).second) return;
  const std::uint32_t declaration = *coupling.target.component;
  if (coupling.action == Coupling::New && !network_.arrays[network_[owner].first_array + declaration].declared) {
    std::string cause;
    devs::format_fault(devs::sink_into(cause), devs::Fault::NoSuchComponent,
                       devs::text_operand(network_.model_of(owner).components[declaration].name.c_str()), 0, 0);
    throw ModelError(cause, {coupling.where, owner});
  }
  for (const InstanceId element : network_.named(owner, declaration).elements) {
    note_coupled(element);
    if (coupling.action != Coupling::Send ||
        std::ranges::count(coupling.receivers, network_[element].model, &PortRef::model) > 0)
      continue;
    const Model& expected = (*network_.program)[coupling.target.model];
    diagnostics_.fatal(coupling.where, Diag::ElementLacksPort, network_.path(element), network_.model_of(element).name,
                       expected.inputs[coupling.target.port].name, expected.name);
  }
}

// The links from one port that stand in one run of a loop come one after another, so one Loop link before them serves
// all.
void Wiring::add(InstanceId owner, PortId source, const Link& link, const Coupling& coupling) {
  if (written_.size() >= limits::routes) {
    diagnostics_.fatal(coupling.where, Diag::TooLarge, "too many couplings: the limit is 2^28 (268,435,456) routes");
  }
  if (coupling.loops.empty()) {
    open_loops_.erase(source);
    written_.push_back({source, link});
    return;
  }
  std::vector<OpenLoop>& open = open_loops_[source];
  const auto still_open = std::ranges::mismatch(open, coupling.loops, [&](const OpenLoop& loop, std::uint32_t wanted) {
    return loop.coupling == wanted && loop.run == latest_runs_.at(wanted);
  });
  open.erase(still_open.in1, open.end());
  const auto append = [&](const Link& next) {
    for (const OpenLoop& loop : open) ++loop.link->captures;
    return &written_.emplace_back(Written{source, next}).link;
  };
  for (const std::uint32_t loop : std::span(coupling.loops).subspan(open.size()))
    open.push_back({loop, latest_runs_.at(loop), append({{}, owner, loop, 0})});
  append(link);
}

void Wiring::note_coupled(InstanceId instance) {
  if (coupled_.size() < network_.instances.size()) coupled_.resize(network_.instances.size());
  coupled_[instance.index()] = true;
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
    // An element's pattern has the warning.
    if (network_.is_element(InstanceId(id)) && !network_.is_pattern(InstanceId(id))) continue;
    const Location where = network_.declaration_of(InstanceId(id)).where;
    if (warned.insert(where).second) diagnostics_.report(where, Diag::Uncoupled, network_.path(InstanceId(id)));
  }
}

}  // namespace devsc
