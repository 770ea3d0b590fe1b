#include "compiler/explore/slice/slice.h"

#include <fmt/format.h>

#include <unordered_map>
#include <unordered_set>

#include "compiler/explore/slice/flow.h"
#include "compiler/explore/slice/specialise.h"
#include "compiler/ir/wire.h"

namespace devsc::explore {
namespace {

constexpr std::size_t most_names_listed = 40;

// Behaviour, with the operations that an infinity or a NaN can reach and make fail.
std::vector<Cell> behaviour_of(Flow& flow) {
  const auto add_those_met = [&](const std::vector<Hazard>& hazards, const CellSet& met, std::vector<Cell>& list) {
    for (const Hazard& hazard : hazards) {
      if (flow.graph.any(hazard.operand, met)) list.push_back(hazard.effect);
    }
  };
  std::vector<Cell> roots = flow.behaviour;
  std::vector<Cell> nans = flow.nans;
  const CellSet infinite = flow.graph.computed_from(flow.infinities);
  add_those_met(flow.nan_from_infinity, infinite, nans);
  add_those_met(flow.fails_on_infinity, infinite, roots);
  add_those_met(flow.fails_on_nan, flow.graph.computed_from(nans), roots);
  return roots;
}

// One draw moves the stream for all the later ones. Returns a cell for each model's stream.
std::vector<Cell> tie_draws_to_streams(Flow& flow) {
  std::map<ModelId, Cell> by_model;
  std::vector<Cell> streams;
  for (const OutsideValue& outside : flow.outside_values) {
    if (outside.kind != OutsideValue::Draw) continue;
    if (!by_model.contains(outside.model)) by_model[outside.model] = streams.emplace_back(flow.graph.add());
    flow.graph.need(outside.value, by_model[outside.model]);
    flow.graph.need(by_model[outside.model], outside.value);
  }
  return streams;
}

struct Needs {
  CellSet always;
  CellSet when_silent;  // in a step with no root output
};

Needs find_needs(Flow& flow, ModelId root, Purpose purpose) {
  std::vector<Cell> roots = behaviour_of(flow);
  std::vector<Cell> lasting = purpose == Purpose::Verify ? std::vector<Cell>() : tie_draws_to_streams(flow);
  for (const auto& [id, model] : flow.models) {
    for (const Cells variable : model.state) flow.graph.append(variable, lasting);
  }
  // A real that overflows becomes infinite, and fails only further on.
  for (const std::vector<Hazard>* hazards : {&flow.fails_on_infinity, &flow.fails_on_nan}) {
    for (const Hazard& hazard : *hazards) {
      if (hazard.operand.type != time_type) flow.overflows.push_back(hazard.effect);
    }
  }
  if (purpose == Purpose::AcceptExactly) roots.insert(roots.end(), flow.overflows.begin(), flow.overflows.end());
  std::vector<Cell> shown;
  if (purpose != Purpose::Verify) {
    for (const Cells output : flow.models.at(root).outputs) flow.graph.append(output, shown);
  }
  const auto needed_with_shown = [&] {
    std::vector<Cell> both = roots;
    both.insert(both.end(), shown.begin(), shown.end());
    return flow.graph.needed_by(both);
  };
  const CellSet essential = needed_with_shown();

  // An overflow is still an error wherever the state that is kept is enough to find it.
  std::vector<Cell> unknown = lasting;
  for (const OutsideValue& outside : flow.outside_values) {
    if (outside.kind != OutsideValue::Choice) unknown.push_back(outside.value);
  }
  for (const Cells input : flow.models.at(root).inputs) {
    const bool enumerable = is(input.type, Kind::Bool) || is(input.type, Kind::Enum);
    if (purpose == Purpose::Verify && !enumerable) flow.graph.append(input, unknown);
  }
  std::erase_if(unknown, [&](Cell cell) { return essential[cell]; });
  const CellSet lost = flow.graph.dependent_on(unknown);
  for (const std::vector<Cell>* optional : {&flow.overflows, &flow.explanations}) {
    std::ranges::copy_if(*optional, std::back_inserter(roots), [&](Cell cell) { return !lost[cell]; });
  }
  CellSet always = needed_with_shown();

  std::vector<Cell> silent_roots = behaviour_of(flow);
  std::ranges::copy_if(lasting, std::back_inserter(silent_roots), [&](Cell cell) { return always[cell]; });
  return {std::move(always), flow.graph.needed_by(silent_roots)};
}

std::unordered_map<const Node*, Coverage> find_uncovered(Flow& flow, const CellSet& needed) {
  std::vector<Cell> left_out, ports;
  for (const auto& [id, model] : flow.models) {
    for (const Cells variable : model.state) flow.graph.append(variable, left_out);
    for (const Cells input : model.inputs) flow.graph.append(input, ports);
  }
  std::erase_if(left_out, [&](Cell cell) { return needed[cell]; });
  const CellSet feeds_statistic = flow.graph.numbers_that_feed(left_out, ports);
  std::unordered_map<const Node*, Coverage> uncovered;
  for (const auto& [node, runs, operands, result] : flow.fallibles) {
    const auto is_kept = [&](Cells operand) { return flow.graph.all(operand, needed); };
    if (needed[runs] && std::ranges::all_of(operands, is_kept)) continue;
    const bool is_excused = result && feeds_statistic[*result];
    // A sum of ints can only overflow, so then there is nothing left to check.
    const bool adds_ints =
        (node->op == Op::Primitive || node->op == Op::Update) && node->primitive() == Primitive::AddInt;
    if (!is_excused || !adds_ints) uncovered[node] = is_excused ? Coverage::FeedsStatistic : Coverage::Unsearched;
  }
  return uncovered;
}

Mask mask_of(Dependencies& graph, Cells cells, const CellSet& needed) {
  Mask mask{Mask::All, cells.type};
  if (graph.count(cells.type) > 0 && !graph.any(cells, needed))
    return {Mask::Nothing, cells.type, {}, blank(cells.type)};
  if (is(cells.type, Kind::Struct)) {
    for (std::uint32_t field = 0; field < cells.type->fields.size; ++field) {
      mask.parts.push_back(mask_of(graph, graph.member(cells, field), needed));
    }
  } else if (is(cells.type, Kind::List) || is(cells.type, Kind::Map)) {
    mask.parts.push_back(mask_of(graph, graph.elements(cells), needed));
  }
  if (std::ranges::any_of(mask.parts, [](const Mask& part) { return part.kept != Mask::All; })) mask.kept = Mask::Parts;
  return mask;
}

// Rewrites code so that it does only what is needed. Whatever is dropped gives a blank of its type.
class Pruner {
 public:
  Pruner(const Program& program, const Flow& flow, const CellSet& needed)
      : program_(program), flow_(flow), needed_(needed) {}

  Node body_of(const Function& function) const {
    const Node last{Op::Return, nullptr, function.where, 0, {blank_of(function.result, function.where)}};
    return {Op::Block, nullptr, function.body.where, 0, {pruned_or_blank(function.body), last}};
  }

 private:
  static Node blank_of(Type type, Location where) { return {Op::Literal, type, where, 0, {}, {}, blank(type)}; }
  static Node without_operands(const Node& node) {
    return {node.op, node.type, node.where, node.index, {}, node.model, node.value, node.writes};
  }

  Node pruned_or_blank(const Node& node) const {
    std::optional<Node> kept = pruned(node);
    return kept ? std::move(*kept) : blank_of(node.type, node.where);
  }

  // None if nothing in it is needed.
  std::optional<Node> pruned(const Node& node) const {
    const auto runs = flow_.runs.find(&node);
    const bool needed = runs != flow_.runs.end() && needed_[runs->second];
    if (node.op == Op::Block) return pruned_block(node, needed);
    if (!needed) return effects_of(node);
    Node copy = without_operands(node);
    for (const Node& operand : node.operands) {
      const bool is_place = &operand == &node[0] && program_.changes_place(node);
      copy.operands.push_back(is_place ? pruned_place(operand) : pruned_or_blank(operand));
    }
    return copy;
  }

  std::optional<Node> pruned_block(const Node& block, bool needed) const {
    Node copy = without_operands(block);
    for (const Node& statement : block.operands) {
      std::optional<Node> kept = pruned(statement);
      needed = needed || kept;
      if (statement.op == Op::Declare && !(kept && kept->op == Op::Declare)) {
        // A method may still be called on a part of it, so it needs a value of the right form.
        if (kept) copy.operands.push_back(std::move(*kept));
        kept = without_operands(statement);
        kept->operands.push_back(blank_of(statement[0].type, statement.where));
      }
      if (!kept && block.type != nullptr && &statement == &block.operands.back())
        kept = blank_of(block.type, block.where);
      if (kept) copy.operands.push_back(std::move(*kept));
    }
    return needed ? std::optional(std::move(copy)) : std::nullopt;
  }

  // A branch or loop with needed code in it is needed itself, so these operands all run, in order.
  std::optional<Node> effects_of(const Node& node) const {
    Node block{Op::Block, node.type, node.where};
    for (const Node& operand : node.operands) {
      if (std::optional<Node> kept = pruned(operand)) block.operands.push_back(std::move(*kept));
    }
    if (block.operands.empty()) return std::nullopt;
    block.operands.push_back(blank_of(node.type, node.where));
    return block;
  }

  Node pruned_place(const Node& place) const {
    Node copy = without_operands(place);
    if (is_path(place)) copy.operands.push_back(pruned_place(place[0]));
    if (place.operands.size() > 1) copy.operands.push_back(pruned_or_blank(place[1]));
    return copy;
  }

  const Program& program_;
  const Flow& flow_;
  const CellSet& needed_;
};

void mark_tests_of_imminence(Node& comparison) {
  for (std::size_t side = 0; side < 2; ++side) {
    const Node& other = comparison[1 - side];
    const bool is_zero = other.op == Op::Zero || (other.op == Op::Literal && other.value.as_int() == 0);
    if (comparison[side].op == Op::Remaining && is_zero) comparison.operands[side].index = 1;
  }
}

// A private name of the library is listed as the empty one.
void list_left_out(const Mask& mask, const std::string& name, bool is_private, std::vector<std::string>& names) {
  if (mask.kept == Mask::Nothing) names.push_back(is_private ? "" : name);
  if (mask.kept != Mask::Parts) return;
  for (std::size_t part = 0; part < mask.parts.size(); ++part) {
    const std::string suffix = is(mask.type, Kind::Struct) ? std::string(".") + mask.type->fields[part].name : "[]";
    list_left_out(mask.parts[part], name + suffix, is_private || suffix.starts_with("._"), names);
  }
}

std::string summed_up(const std::string& component, std::vector<std::string> names) {
  const bool has_private_ones = std::erase(names, "") > 0;
  if (names.empty()) return "part of " + component;
  if (has_private_ones) names.emplace_back("...");
  return names.size() == 1 ? component + "." + names[0] : fmt::format("{}.{{{}}}", component, fmt::join(names, ", "));
}

}  // namespace

void Mask::apply(Value& value) const {
  if (kept == Nothing) value = nothing;
  if (kept != Parts) return;
  if (is(type, Kind::Map)) {
    for (auto& entry : value.own_entries()) parts[0].apply(entry.second);
    return;
  }
  Value::Items& items = value.own_items();
  for (std::size_t at = 0; at < items.size(); ++at) parts[is(type, Kind::Struct) ? at : 0].apply(items[at]);
}

Slice::Slice(const Network& original, Purpose purpose, ProcessTime process_time, std::optional<PropertyId> asked)
    : purpose_(purpose),
      asked_(asked),
      original_(original),
      unsliced_(*original.program),
      network_(specialise(original, unsliced_, purpose, process_time)) {
  Flow flow = trace_flow(network_, original);
  if (asked) {
    const Property& property = network_.model_of(asked->instance).properties[asked->index];
    for (const FunctionId side : {property.trigger, property.goal}) {
      if (side) flow.behaviour.push_back(flow.property_sides.at(side));
    }
  }
  const Needs needs = find_needs(flow, network_[root_instance].model, purpose);
  opens_windows_ = flow.opens_windows;
  if (purpose == Purpose::Verify) uncovered_ = find_uncovered(flow, needs.always);
  for (const auto& [id, cells] : flow.models) {
    SlicedModel& model = models_[id];
    if (process_time == ProcessTime::Clocks) model.clocked_scheduler = scheduler_variable(unsliced_[id]);
    for (const Cells variable : cells.state) model.state.push_back(mask_of(flow.graph, variable, needs.always));
    for (const Cells input : cells.inputs) model.reads_input.push_back(flow.graph.any(input, needs.always));
  }

  std::unordered_set<const Node*> moot;
  for (const OutsideValue& outside : flow.outside_values) {
    const bool reads_time = outside.kind == OutsideValue::Now || outside.kind == OutsideValue::Clock;
    if (!(reads_time ? needs.when_silent : needs.always)[outside.value]) moot.insert(outside.node);
    if (outside.kind != OutsideValue::Clock || !needs.always[outside.value]) continue;
    models_[outside.model].reads_clock = true;
    if (outside.node->op == Op::Elapsed) models_[outside.model].reads_elapsed = true;
  }
  for (const FunctionId id : flow.functions) {
    walk(unsliced_[id].body, [&](Node& node) {
      if (moot.contains(&node)) node.value = Value::of_bool(true);
      if (node.op == Op::Compare) mark_tests_of_imminence(node);
    });
  }
  sliced_ = unsliced_;
  const Pruner pruner(unsliced_, flow, needs.always);
  for (const FunctionId id : flow.functions) sliced_[id].body = pruner.body_of(unsliced_[id]);
}

Coverage Slice::coverage(const Node& node) const {
  const auto found = uncovered_.find(&node);
  return found != uncovered_.end() ? found->second : Coverage::Searched;
}

std::string Slice::left_out() const {
  std::vector<std::string> names;
  for (InstanceId id = root_instance; id != network_[root_instance].end; id = InstanceId(id.index() + 1)) {
    const Model& model = network_.model_of(id);
    std::vector<std::string> own;
    for (std::size_t variable = 0; variable < model.visible_fields() - model.first_state; ++variable) {
      const Field& field = model.fields[model.first_state + variable];
      const bool is_private = field.name.starts_with('_') && unsliced_.in_library(field.where);
      list_left_out((*this)[id].state[variable], field.name, is_private, own);
    }
    if (!own.empty()) names.push_back(summed_up(network_.path(id), std::move(own)));
  }
  if (const std::size_t total = names.size(); total > most_names_listed) {
    names.resize(most_names_listed);
    names.push_back(fmt::format("and {} more", total - most_names_listed));
  }
  return fmt::to_string(fmt::join(names, ", "));
}

}  // namespace devsc::explore
