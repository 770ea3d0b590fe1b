#include <fmt/core.h>

#include "compiler/explore/intervals/estimator.h"
#include "compiler/explore/intervals/primitives.h"
#include "compiler/explore/machine/step.h"
#include "compiler/explore/slice/flow.h"
#include "compiler/ir/wire.h"

namespace devsc::explore {
namespace {

void change_length(Interval& length, Number least, Number most) {
  if (!length.has_numbers()) return;
  length.lo = std::clamp<Number>(length.lo + least, 0, Interval::any(string_type).hi);
  length.hi = std::clamp<Number>(length.hi + most, 0, Interval::any(string_type).hi);
}

}  // namespace

bool join(Intervals& into, const Intervals& other) {
  bool changed = false;
  for (std::size_t cell = 0; cell < into.size(); ++cell) {
    const Interval before = into[cell];
    into[cell].join(other[cell]);
    changed = changed || into[cell] != before;
  }
  return changed;
}

bool join(Traffic& into, const Intervals& other) {
  if (into) return join(*into, other);
  into = other;
  return true;
}

const std::vector<Type>& IntervalLayout::types_of(Type type) {
  const auto [entry, is_new] = types_.try_emplace(type);
  std::vector<Type>& types = entry->second;
  if (!is_new || type == nullptr) return types;
  const auto append = [&](Type part) { std::ranges::copy(types_of(part), std::back_inserter(types)); };
  if (type->kind == Kind::Struct) {
    for (const devs::FieldInfo& field : type->fields) append(field.type);
  } else {
    types.push_back(type);
    append(type->key);
    append(type->element);
  }
  return types;
}

Intervals IntervalLayout::anything(Type type) {
  Intervals all;
  for (const Type owner : types_of(type)) all.push_back(Interval::any(owner));
  return all;
}

Intervals IntervalLayout::of(Type type, const Value& value) {
  Intervals intervals = nothing(type);
  if (type != nullptr) include(intervals, {0, type}, value);
  return intervals;
}

void IntervalLayout::include(Intervals& into, Cells cells, const Value& value) {
  switch (cells.type->kind) {
    case Kind::Bool:
    case Kind::Int:
    case Kind::Real:
    case Kind::Time:
    case Kind::Enum: return into[cells.first].join(Interval::of(cells.type, value));
    case Kind::String: return into[cells.first].include(value.text().size());
    case Kind::List:
      for (const Value& element : value.items()) include(into, elements(cells), element);
      return into[cells.first].include(value.items().size());
    case Kind::Map:
      for (const auto& [key, element] : value.entries()) {
        include(into, keys(cells), key);
        include(into, elements(cells), element);
      }
      return into[cells.first].include(value.entries().size());
    case Kind::Struct:
      for (std::uint32_t field = 0; field < cells.type->fields.size; ++field) {
        include(into, member(cells, field), value.items()[field]);
      }
      return;
  }
}

Intervals IntervalLayout::part(const Intervals& whole, Cells cells) {
  const auto part = std::span(whole).subspan(cells.first, count(cells.type));
  return {part.begin(), part.end()};
}

void IntervalLayout::put(Intervals& whole, Cells cells, const Intervals& value, bool joining) {
  for (std::size_t cell = count(cells.type); cell-- > 0;) {
    if (!joining) whole[cells.first + cell] = {};
    whole[cells.first + cell].join(value[cell]);
  }
}

void Estimator::doubt(const Node& node, std::string_view failure) const {
  throw Halt{Halt::Undecided,
             fmt::format("this may {}, and it reads what the search leaves out: a clock, a draw, a root input or a "
                         "statistic; bound the operands with `min`, `max` or `%`",
                         failure),
             node.where, around_->instances.size() == 1 ? around_->instances[0] : InstanceId()};
}

void Estimator::refuse_nan(const Node& node, const Intervals& value) {
  if (!variables_.reached || slice_.coverage(node) == Coverage::Searched) return;
  if (std::ranges::any_of(value, &Interval::has_nan)) doubt(node, "fail on a NaN");
}

Interval Estimator::estimate_arithmetic(const Node& node, std::span<const Interval> operands) {
  const PrimitiveEstimate found = estimate_primitive(node.primitive(), operands);
  const Coverage coverage = variables_.reached ? slice_.coverage(node) : Coverage::Searched;
  if (coverage == Coverage::Searched) return found.result;
  if (found.overflows && coverage != Coverage::FeedsStatistic) doubt(node, "overflow");
  if (found.meets_infinity) doubt(node, "fail on an infinite value");
  if (found.meets_nan) doubt(node, "fail on a NaN");
  return found.result;
}

// Every sum on the way is at most a multiple of the extreme elements.
Interval Estimator::estimate_sum(const Node& node, const Interval& length, const Interval& element) {
  Interval sum = Interval::point(0);
  if (element.is_empty() || (length.hi < 1 && !length.grows)) return sum;
  const Number others = std::max<Number>(length.hi - 1, 0);
  if (others > 0 || length.grows) {
    const Interval all = Interval::any(node.type);
    const auto multiple = [&](Number end) {
      const Number slack = node.type == real_type ? 1 + others * 0x1p-52L : 1;
      const Number product = others > 0 ? std::clamp(end * others * slack, all.lo, all.hi) : 0;
      return node.type == real_type ? static_cast<double>(product) : product;
    };
    sum = element;
    sum.lo = multiple(std::min<Number>(element.lo, 0));
    sum.hi = multiple(std::max<Number>(element.hi, 0));
    sum.grows = sum.grows || length.grows;
    sum.tense = Interval::Tense::Unknown;
  }
  Interval whole = estimate_arithmetic(node, std::array{sum, element});
  whole.join(sum);
  return whole;
}

// For whatever is read without a computation.
Intervals Estimator::estimate_field(const Node& node) {
  estimate_operands(node);
  if (!variables_.reached) return {};
  const Network& network = slice_.network();
  if (node.op == Op::Field || node.op == Op::FieldOf) {
    const Model& model = node.op == Op::Field ? network.model_of(around_->instances[0]) : program_[node.model];
    if (const std::uint32_t variable = node.index - model.first_state; node.index >= model.first_state) {
      return node.op == Op::Field ? variables_.slots[variable] : around_->state_of(node.model, variable);
    }
  }
  if (node.op == Op::Literal && is_scalar(node.type)) return layout_.of(node.type, node.value);
  const auto [entry, is_new] = constants_.try_emplace(&node, layout_.nothing(node.type));
  if (!is_new || node.type == nullptr) return entry->second;
  const auto include = [&, &known = entry->second](const Value& value) {
    layout_.include(known, {0, node.type}, value);
  };
  if (node.op == Op::Field) {
    for (const InstanceId instance : around_->instances) include(network.field(instance, node.index));
  } else if (node.op == Op::FieldOf) {
    for (std::size_t id = 0; id < network.instances.size(); ++id) {
      if (slice_.original().instances[id].model == node.model) include(network.field(InstanceId(id), node.index));
    }
  } else {
    include(constant_value(program_, node));
  }
  return entry->second;
}

Intervals Estimator::estimate_container(const Node& node) {
  const std::vector<Intervals> operands = estimate_operands(node);
  Intervals value = layout_.nothing(node.type);
  if (!variables_.reached) return value;
  const Cells made{0, node.type};
  const Cells read{0, node.operands.empty() ? nullptr : node[0].type};
  const auto elements_read = [&] { return layout_.part(operands[0], layout_.elements(read)); };
  const auto list_of = [&](const Interval& length, const Intervals& elements) {
    value[0] = length;
    layout_.put(value, layout_.elements(made), elements, true);
    return value;
  };
  const auto count = static_cast<Number>(operands.size());
  const Op op = node.op;

  if (op == Op::Member) return layout_.part(operands[0], layout_.member(read, node.index));
  if (op == Op::Element || op == Op::Lookup || op == Op::ChooseFrom) return elements_read();
  if (op == Op::Length) return {operands[0][0]};
  if (op == Op::EndKey) return layout_.part(operands[0], CellLayout::keys(read));
  if (op == Op::Keys) return list_of(operands[0][0], layout_.part(operands[0], CellLayout::keys(read)));
  if (op == Op::Values) return list_of(operands[0][0], elements_read());
  if (op == Op::Discrete) return {{0, operands[0][0].hi - 1}};
  if (op == Op::Sum) return {estimate_sum(node, operands[0][0], elements_read()[0])};
  if (op == Op::Extreme) return {estimate_arithmetic(node, Intervals(2, elements_read()[0]))};
  if (op == Op::BagLength) return {{0, around_->largest_bag}};
  if (op == Op::Bag) {
    const Traffic& arrived = around_->inputs[node.index];
    if (!arrived) return list_of(Interval::point(0), layout_.nothing(node.type->element));
    return list_of({0, around_->largest_bag}, *arrived);
  }
  if (op == Op::Fill) {
    Interval length = operands[1][0];
    change_length(length, 0, 0);
    return list_of(length, operands[0]);
  }
  if (op == Op::Contains || op == Op::Get) {
    if (is(read.type, Kind::Map)) refuse_nan(node, operands[1]);
    if (op == Op::Contains) return {{0, 1}};
    value = elements_read();
    join(value, operands[2]);
    return value;
  }
  if (op != Op::MakeStruct)
    value[0] = op == Op::MakeList ? Interval::point(count) : Interval{count > 0 ? 1.0L : 0, count / 2};
  for (std::uint32_t at = 0; at < operands.size(); ++at) {
    const bool is_key = op == Op::MakeMap && at % 2 == 0;
    if (is_key) refuse_nan(node, operands[at]);
    const Cells cells = op == Op::MakeStruct ? layout_.member(made, at)
                        : is_key             ? CellLayout::keys(made)
                                             : layout_.elements(made);
    layout_.put(value, cells, operands[at], true);
  }
  return value;
}

Estimator::Target Estimator::target_of(const Node& place, const Node* inserter) {
  if (place.op == Op::Local) return {frame_->first_slot + place.index, {0, place.type}};
  if (place.op == Op::Field) {
    return {place.index - slice_.network().model_of(around_->instances[0]).first_state, {0, place.type}};
  }
  const Target whole = target_of(place[0]);
  if (place.op == Op::Member) return {whole.slot, layout_.member(whole.cells, place.index), whole.is_shared};
  const Intervals index = estimate(place[1]);
  if (place.op == Op::Lookup && inserter != nullptr && variables_.reached) {
    refuse_nan(*inserter, index);
    layout_.put(variables_.slots[whole.slot], CellLayout::keys(whole.cells), index, true);
    change_length(variables_.slots[whole.slot][whole.cells.first], 0, 1);
  }
  return {whole.slot, layout_.elements(whole.cells), true};
}

Intervals Estimator::estimate_change(const Node& node) {
  const Op op = node.op;
  const Target target = target_of(node[0], op == Op::Assign ? &node : nullptr);
  const std::vector<Intervals> operands = estimate_operands(node, 1);
  if (!variables_.reached) return {};
  const Cells cells{0, target.cells.type};
  Intervals value = layout_.part(variables_.slots[target.slot], target.cells);
  Intervals result;
  if (op == Op::Assign) {
    value = operands[0];
  } else if (op == Op::Update) {
    const std::array both{value[0], operands[0][0]};
    value[0] = cells.type == string_type ? Interval::any(string_type) : estimate_arithmetic(node, both);
  } else if (op == Op::Clear) {
    value = layout_.of(cells.type, blank(cells.type));
  } else if (op == Op::Sort) {
    refuse_nan(node, value);
  } else if (op == Op::Push || op == Op::Insert) {
    change_length(value[0], 1, 1);
    layout_.put(value, layout_.elements(cells), operands.back(), true);
  } else if (op == Op::Pop || op == Op::Remove) {
    change_length(value[0], -1, -1);
    result = layout_.part(value, layout_.elements(cells));
  } else {
    unexpected(node);
  }
  layout_.put(variables_.slots[target.slot], target.cells, value, target.is_shared);
  return result;
}

}  // namespace devsc::explore
