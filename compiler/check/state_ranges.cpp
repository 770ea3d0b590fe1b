#include "compiler/check/state_ranges.h"

#include <algorithm>
#include <limits>

namespace devsc {
namespace {

constexpr std::uint32_t length = UINT32_MAX;
constexpr Int lowest = std::numeric_limits<Int>::min();
constexpr Int highest = std::numeric_limits<Int>::max();

bool is_whole_literal(const Node& node) {
  return node.op == Op::Literal && is_scalar(node.type) && node.type != real_type;
}

bool is_member_of_field(const Node& node) {
  return node.op == Op::Field || (node.op == Op::Member && is_member_of_field(node[0]));
}

Int saturating_add(Int one, Int other) {
  Int sum = 0;
  return __builtin_add_overflow(one, other, &sum) ? (other < 0 ? lowest : highest) : sum;
}

// Whether a value that is below, at or above the bound, as `side` is below, at or above 0, passes the comparison.
bool passes(Comparison comparison, int side) {
  switch (comparison) {
    case Comparison::Equal: return side == 0;
    case Comparison::NotEqual: return side != 0;
    case Comparison::Less: return side < 0;
    case Comparison::LessOrEqual: return side <= 0;
    case Comparison::Greater: return side > 0;
    case Comparison::GreaterOrEqual: return side >= 0;
  }
  return false;
}

Comparison mirrored(Comparison comparison) {
  switch (comparison) {
    case Comparison::Less: return Comparison::Greater;
    case Comparison::LessOrEqual: return Comparison::GreaterOrEqual;
    case Comparison::Greater: return Comparison::Less;
    case Comparison::GreaterOrEqual: return Comparison::LessOrEqual;
    case Comparison::Equal:
    case Comparison::NotEqual: break;
  }
  return comparison;
}

void add_paths(std::vector<StateRanges>& paths, const std::vector<StateRanges>& more) {
  for (const StateRanges& path : more) {
    if (paths.size() < most_paths) paths.push_back(path);
  }
}

}  // namespace

// Empty if the node is none.
StateRanges::Quantity StateRanges::quantity_of(const Node& node) {
  if (node.op == Op::Field) return {node.index};
  if ((node.op != Op::Member && node.op != Op::Length) || !is_member_of_field(node[0])) return {};
  Quantity quantity = quantity_of(node[0]);
  quantity.push_back(node.op == Op::Length ? length : node.index);
  return quantity;
}

StateRanges::Interval StateRanges::interval(const Quantity& quantity, Type type) const {
  if (const auto found = known_.find(quantity); found != known_.end()) return found->second;
  if (type == bool_type) return {0, 1};
  if (is(type, Kind::Enum)) return {0, static_cast<Int>(type->fields.size) - 1};
  return {quantity.back() == length ? 0 : lowest, highest};
}

void StateRanges::learn(const Quantity& quantity, Interval interval) {
  if (known_.size() < most_quantities || known_.contains(quantity)) known_[quantity] = interval;
}

void StateRanges::forget(const Quantity& whole) {
  std::erase_if(known_,
                [&](const auto& entry) { return std::ranges::mismatch(whole, entry.first).in1 == whole.end(); });
}

StateRanges::Split StateRanges::compare(const std::vector<StateRanges>& paths, const Node& quantity,
                                        Comparison comparison, Int bound) {
  const Quantity tested = quantity_of(quantity);
  if (tested.empty()) return {paths, paths};
  Split split;
  for (const StateRanges& path : paths) {
    const auto [lo, hi] = path.interval(tested, quantity.type);
    const auto take = [&](int side, Interval part) {
      StateRanges narrowed = path;
      narrowed.learn(tested, part);
      add_paths(passes(comparison, side) ? split.holds : split.fails, {narrowed});
    };
    if (lo < bound) take(-1, {lo, std::min(hi, bound - 1)});
    if (lo <= bound && bound <= hi) take(0, {bound, bound});
    if (hi > bound) take(1, {std::max(lo, bound + 1), hi});
  }
  return split;
}

StateRanges::Split StateRanges::split(const std::vector<StateRanges>& paths, const Node& condition) {
  if (condition.op == Op::Literal) return condition.value.as_bool() ? Split{paths, {}} : Split{{}, paths};
  if (condition.op == Op::Block) return split(paths, condition.operands.back());
  if (condition.op == Op::Primitive && condition.primitive() == Primitive::Not) {
    Split inner = split(paths, condition[0]);
    return {std::move(inner.fails), std::move(inner.holds)};
  }
  if (condition.op == Op::Compare && is_whole_literal(condition[1]))
    return compare(paths, condition[0], condition.comparison(), condition[1].value.as_int());
  if (condition.op == Op::Compare && is_whole_literal(condition[0]))
    return compare(paths, condition[1], mirrored(condition.comparison()), condition[0].value.as_int());
  if (condition.op != Op::If && condition.op != Op::Match) return compare(paths, condition, Comparison::Equal, 1);

  Split all;
  Split test{{}, paths};
  const auto add_result = [&](const std::vector<StateRanges>& reaching, const Node& result) {
    const Split outcome = split(reaching, result);
    add_paths(all.holds, outcome.holds);
    add_paths(all.fails, outcome.fails);
  };
  for (std::size_t arm = 0; arm + 1 < condition.operands.size(); arm += 2) {
    test = split(test.fails, condition[arm]);
    add_result(test.holds, condition[arm + 1]);
  }
  add_result(test.fails, condition.operands.back());
  return all;
}

void StateRanges::apply(const Node& change) {
  const Node& place = change[0];
  if (root_of(place).op != Op::Field) return;
  Quantity changed = quantity_of(place);
  if (changed.empty()) return forget_field(root_of(place).index);
  const auto shift = [&](Int by) {
    const auto [lo, hi] = interval(changed, int_type);
    learn(changed, {saturating_add(lo, by), saturating_add(hi, by)});
  };
  const auto by_literal = [&](Primitive primitive) {
    return change.op == Op::Update && place.type == int_type && change.primitive() == primitive &&
           is_whole_literal(change[1]) && change[1].value.as_int() != lowest;
  };
  if (change.op == Op::Push || change.op == Op::Insert) {
    changed.push_back(length);
    shift(1);
  } else if (change.op == Op::Assign && is_whole_literal(change[1])) {
    learn(changed, {change[1].value.as_int(), change[1].value.as_int()});
  } else if (by_literal(Primitive::AddInt)) {
    shift(change[1].value.as_int());
  } else if (by_literal(Primitive::SubtractInt)) {
    shift(-change[1].value.as_int());
  } else {
    forget(changed);
  }
}

Node with_subjects_inlined(const Function& function) {
  Node body = function.body;
  std::map<std::uint32_t, Node> subjects;
  walk(body, [&](Node& node) {
    if (node.op == Op::Local && subjects.contains(node.index)) node = subjects.at(node.index);
    if (node.op != Op::Declare || !is_member_of_field(node[0])) return;
    const Local& local = function.locals[node.index];
    if (local.name.empty() && !local.assignable) subjects[node.index] = node[0];
  });
  return body;
}

}  // namespace devsc
