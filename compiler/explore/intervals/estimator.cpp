#include "compiler/explore/intervals/estimator.h"

#include "compiler/explore/budget.h"
#include "compiler/ir/wire.h"

namespace devsc::explore {
namespace {

constexpr std::size_t most_effort = std::size_t{1} << 28;
constexpr std::size_t most_effort_unrolled = std::size_t{1} << 19;  // in one transition
constexpr Number most_counted_turns = 4'096;
constexpr Number most_open_turns = 32;
constexpr std::size_t most_recursion = 12;

bool may_be(const Interval& truth, bool value) { return truth.grows || truth.contains(value ? 1 : 0); }

}  // namespace

void Estimator::Variables::join(const Variables& other) {
  if (!other.reached) return;
  if (!reached) {
    *this = other;
    return;
  }
  for (std::size_t slot = 0; slot < slots.size(); ++slot) explore::join(slots[slot], other.slots[slot]);
}

void Estimator::spend(std::size_t effort) {
  effort_ += effort;
  if (effort_ > most_effort) {
    throw LimitReached("the code that the search leaves out is too large to show that it cannot overflow");
  }
}

bool Estimator::may_unroll() const { return effort_ - effort_before_ < most_effort_unrolled; }

std::optional<Intervals> Estimator::run(FunctionId function, Surroundings& around, std::vector<Intervals> arguments) {
  around_ = &around;
  effort_before_ = effort_;
  recursion_depth_ = 0;
  blind_.clear();
  variables_ = {true, around.state};
  const Model& model = slice_.network().model_of(around.instances[0]);
  for (const Field& field : std::span(model.fields).subspan(model.first_state, around.state.size())) {
    variables_.types.push_back(field.type);
    spend(layout_.count(field.type));
  }
  Intervals result = enter(function, arguments);
  if (!variables_.reached) return std::nullopt;
  around.state = std::move(variables_.slots);
  return result;
}

// A method's changed struct is left in the first argument.
Intervals Estimator::enter(FunctionId id, std::vector<Intervals>& arguments) {
  const Function& function = program_[id];
  Frame frame{variables_.slots.size(), layout_.nothing(function.result)};
  for (std::size_t local = 0; local < function.locals.size(); ++local) {
    variables_.types.push_back(function.locals[local].type);
    variables_.slots.push_back(local < arguments.size() ? arguments[local] : layout_.nothing(variables_.types.back()));
    spend(variables_.slots.back().size());
  }
  Frame* const caller = std::exchange(frame_, &frame);
  estimate(function.body);
  frame_ = caller;
  variables_.join(frame.returned);
  if (variables_.reached) {
    if (function.has(WritesSelf)) arguments[0] = variables_.slots[frame.first_slot];
    variables_.slots.resize(frame.first_slot);
    variables_.types.resize(frame.first_slot);
  }
  return std::move(frame.result);
}

Intervals Estimator::enter_blindly(FunctionId id, std::vector<Intervals>& arguments) {
  const Function& function = program_[id];
  for (std::size_t at = 0; at < arguments.size(); ++at) arguments[at] = layout_.anything(function.locals[at].type);
  for (std::size_t slot = 0; function.has(WritesState) && slot < around_->state.size(); ++slot) {
    variables_.slots[slot] = layout_.anything(variables_.types[slot]);
  }
  if (!blind_.insert(id).second) return layout_.anything(function.result);
  Intervals result = enter(id, arguments);
  blind_.erase(id);
  return result;
}

Intervals Estimator::estimate_call(const Node& node) {
  const bool in_place = program_.changes_place(node);
  const std::optional<Target> self = in_place ? std::optional(target_of(node[0])) : std::nullopt;
  std::vector<Intervals> arguments = estimate_operands(node, in_place ? 1 : 0);
  if (!variables_.reached) return {};
  if (self) arguments.insert(arguments.begin(), layout_.part(variables_.slots[self->slot], self->cells));
  const bool recursive = program_[node.callee()].recursive;
  const bool is_too_deep = recursive && (recursion_depth_ >= most_recursion || !may_unroll());
  recursion_depth_ += recursive ? 1 : 0;
  Intervals result = is_too_deep ? enter_blindly(node.callee(), arguments) : enter(node.callee(), arguments);
  recursion_depth_ -= recursive ? 1 : 0;
  if (self && variables_.reached) layout_.put(variables_.slots[self->slot], self->cells, arguments[0], self->is_shared);
  return result;
}

Intervals Estimator::estimate(const Node& node) {
  spend(1 + layout_.count(node.type));
  Intervals value = variables_.reached ? estimate_operation(node) : Intervals();
  return variables_.reached && node.type != nullptr ? std::move(value) : layout_.nothing(node.type);
}

std::vector<Intervals> Estimator::estimate_operands(const Node& node, std::size_t first) {
  std::vector<Intervals> operands;
  for (; first < node.operands.size(); ++first) operands.push_back(estimate(node[first]));
  return operands;
}

Intervals Estimator::estimate_operation(const Node& node) {
  switch (node.op) {
    case Op::Literal:
    case Op::Zero:
    case Op::Constant:
    case Op::Field:
    case Op::FieldOf: return estimate_field(node);
    case Op::Local: return variables_.slots[frame_->first_slot + node.index];
    case Op::Now: return {around_->now};
    case Op::Elapsed: return {around_->elapsed};
    case Op::Remaining: return {around_->remaining};
    case Op::Primitive: {
      Intervals operands;
      for (const Node& operand : node.operands) operands.push_back(estimate(operand)[0]);
      return {estimate_arithmetic(node, operands)};
    }
    case Op::Compare: {
      const Variables otherwise = split(node);
      const Interval truth{otherwise.reached ? 0.0L : 1.0L, variables_.reached ? 1.0L : 0.0L};
      variables_.join(otherwise);
      return {truth};
    }
    case Op::Text:
      estimate_operands(node);
      if (node.text_operation() == TextOperation::Byte) return {{0, UINT8_MAX}};
      if (node.text_operation() == TextOperation::Find) return {{-1, Interval::any(string_type).hi}};
      return layout_.anything(node.type);
    case Op::ChildCount: estimate_operands(node); return {{0, static_cast<Number>(slice_.network().instances.size())}};
    case Op::Extern:
    case Op::Join:
    case Op::Str:
    case Op::Between:
    case Op::Coupled:
    case Op::Service:
    case Op::Self:
    case Op::Child:
    case Op::ChildAt:
    case Op::HasChild:
    case Op::MadeAs:
    case Op::LoopIndex:
    case Op::SenderIndex:
    case Op::Print:
    case Op::Warn:
    case Op::Keep:
    case Op::Restart:
    case Op::Stop: estimate_operands(node); return layout_.anything(node.type);
    case Op::Member:
    case Op::Element:
    case Op::Lookup:
    case Op::MakeStruct:
    case Op::MakeList:
    case Op::MakeMap:
    case Op::Fill:
    case Op::Length:
    case Op::Contains:
    case Op::Get:
    case Op::EndKey:
    case Op::Keys:
    case Op::Values:
    case Op::Discrete:
    case Op::ChooseFrom:
    case Op::Bag:
    case Op::BagLength:
    case Op::Sum:
    case Op::Extreme: return estimate_container(node);
    DEVSC_CASES(DEVSC_CHANGE_OPS) return estimate_change(node);
    case Op::Call: return estimate_call(node);
    case Op::Block: {
      Intervals last;
      for (const Node& statement : node.operands) last = estimate(statement);
      return last;
    }
    case Op::If:
    case Op::Match: return estimate_branches(node);
    case Op::Declare: {
      Intervals value = estimate(node[0]);
      if (variables_.reached) variables_.slots[frame_->first_slot + node.index] = std::move(value);
      return {};
    }
    case Op::While:
    case Op::ForRange:
    case Op::ForEach: estimate_loop(node); return {};
    case Op::Break: frame_->broken.join(std::exchange(variables_, {})); return {};
    case Op::Continue: frame_->continued.join(std::exchange(variables_, {})); return {};
    case Op::Return:
      for (const Intervals& value : estimate_operands(node)) join(frame_->result, value);
      frame_->returned.join(std::exchange(variables_, {}));
      return {};
    // The search has shown that these never fail.
    case Op::Assert: split(node[0]); return {};
    case Op::Fail: variables_ = {}; return {};
    case Op::Emit: {
      const std::vector<Intervals> operands = estimate_operands(node);
      const bool has_value = slice_.network().model_of(around_->instances[0]).outputs[node.index].type != nullptr;
      if (variables_.reached) join(around_->outputs[node.index], has_value ? operands.back() : Intervals());
      return {};
    }
    case Op::Load:
    case Op::RootArgument:
    case Op::ReportOf:
    DEVSC_CASES(DEVSC_STRUCTURE_OPS)
    DEVSC_CASES(DEVSC_PROCESS_OPS) break;
  }
  unexpected(node);
}

Intervals Estimator::estimate_branches(const Node& node) {
  Intervals value = layout_.nothing(node.type);
  Variables after;
  for (std::size_t arm = 0; arm < node.operands.size(); ++arm) {
    Variables otherwise = arm + 1 < node.operands.size() ? split(node[arm++]) : Variables();
    const Intervals result = estimate(node[arm]);
    if (node.type != nullptr) join(value, result);
    after.join(std::exchange(variables_, std::move(otherwise)));
  }
  variables_ = std::move(after);
  return value;
}

Estimator::Variables Estimator::split(const Node& condition) {
  if (!variables_.reached) return {};
  for (const Intervals& slot : variables_.slots) spend(slot.size());
  if (condition.op == Op::Compare) return split_comparison(condition);
  if (condition.op == Op::Primitive && condition.primitive() == Primitive::Not) {
    Variables holds = split(condition[0]);
    return std::exchange(variables_, std::move(holds));
  }
  if (condition.op == Op::If) {
    Variables second = split(condition[0]);
    Variables otherwise = split(condition[1]);
    const Variables first = std::exchange(variables_, std::move(second));
    otherwise.join(split(condition[2]));
    variables_.join(first);
    return otherwise;
  }
  const Interval truth = estimate(condition)[0];
  Variables otherwise = variables_;
  narrow(variables_, condition, may_be(truth, true) ? Interval::point(1) : Interval());
  narrow(otherwise, condition, may_be(truth, false) ? Interval::point(0) : Interval());
  return otherwise;
}

Estimator::Variables Estimator::split_comparison(const Node& comparison) {
  const std::vector<Intervals> operands = estimate_operands(comparison);
  Variables otherwise = variables_;
  const Type type = comparison[0].type;
  if (!is_scalar(type)) return otherwise;
  const Interval& left = operands[0][0];
  const Interval& right = operands[1][0];
  for (const bool truth : {true, false}) {
    Variables& variables = truth ? variables_ : otherwise;
    const Interval lefts = left.narrowed(comparison.comparison(), truth, right, type);
    const Interval rights = right.narrowed(mirrored(comparison.comparison()), truth, left, type);
    if (!comparison[1].writes || lefts.is_empty()) narrow(variables, comparison[0], lefts);
    narrow(variables, comparison[1], rights);
  }
  return otherwise;
}

// Notes that the node's value lies in `to`, if the node is a variable, a field of one or the length of one.
void Estimator::narrow(Variables& variables, const Node& node, const Interval& to) {
  if (to.is_empty()) variables = {};
  if (!variables.reached) return;
  const Node* place = node.op == Op::Length ? &node[0] : &node;
  Cell cell = 0;
  for (; place->op == Op::Member; place = &(*place)[0])
    cell += layout_.member({0, (*place)[0].type}, place->index).first;
  const std::uint32_t first_state = slice_.network().model_of(around_->instances[0]).first_state;
  if (place->op == Op::Local) variables.slots[frame_->first_slot + place->index][cell] = to;
  if (place->op == Op::Field && place->index >= first_state) variables.slots[place->index - first_state][cell] = to;
}

// Makes `head` hold `next` too, and far more where it had to change. Returns whether it did.
bool Estimator::leap(Variables& head, const Variables& next, bool by_growth) {
  bool changed = false;
  for (std::size_t slot = 0; slot < head.slots.size(); ++slot) {
    const std::vector<Type>& types = layout_.types_of(head.types[slot]);
    for (std::size_t cell = 0; cell < types.size(); ++cell) {
      Interval& interval = head.slots[slot][cell];
      const Interval before = interval;
      interval.join_unless_growing(next.slots[slot][cell]);
      by_growth && !before.grows ? interval.mark_growing(before, types[cell]) : interval.widen(before, types[cell]);
      changed = changed || interval != before;
    }
  }
  return changed;
}

// The first turns are run one by one. After those, `head` holds the variables at the start of every later turn.
void Estimator::estimate_loop(const Node& node) {
  Interval turns{0, endless_number};
  Intervals element;
  if (node.op == Op::ForRange) {
    const Interval lo = estimate(node[0])[0];
    const Interval hi = estimate(node[1])[0];
    turns = {.lo = hi.lo - lo.hi, .hi = hi.hi - lo.lo, .grows = lo.grows || hi.grows};
    element = {{.lo = lo.lo, .hi = std::max(lo.lo, hi.hi - 1), .grows = turns.grows}};
  } else if (node.op == Op::ForEach) {
    const Intervals list = estimate(node[0]);
    turns = list[0];
    element = layout_.part(list, layout_.elements({0, node[0].type}));
  }
  if (turns.grows) turns = {.lo = 0, .hi = endless_number, .grows = true};
  const Number most_unrolled = node.op == Op::While ? most_open_turns : turns.hi <= most_counted_turns ? turns.hi : 2;

  Variables outer_broken = std::exchange(frame_->broken, {});
  Variables outer_continued = std::exchange(frame_->continued, {});
  for (std::size_t turn = 0; variables_.reached; ++turn) {
    Variables head = variables_;
    for (const Intervals& slot : head.slots) spend(slot.size());
    if (node.op == Op::While) {
      frame_->broken.join(split(node[0]));
    } else {
      if (turn >= turns.lo) frame_->broken.join(head);
      if (turn >= turns.hi) break;
      variables_.slots[frame_->first_slot + node.index] = element;
    }
    estimate(node.operands.back());
    variables_.join(std::exchange(frame_->continued, {}));
    if (!variables_.reached) break;
    if (turn < most_unrolled && may_unroll() && variables_.slots != head.slots) continue;
    if (!leap(head, variables_, turns.grows)) {
      if (node.op != Op::While) frame_->broken.join(head);
      break;
    }
    variables_ = std::move(head);
  }
  variables_ = std::exchange(frame_->broken, std::move(outer_broken));
  frame_->continued = std::move(outer_continued);
}

}  // namespace devsc::explore
