#include "compiler/explore/machine/symbolic.h"

#include "compiler/explore/slice/slice.h"

namespace devsc::explore {
namespace {

constexpr const char* cannot_compute =
    "behaviour depends on a time from `now`, `elapsed` or `remaining` that can have many values here; such a time can "
    "be compared, waited for and kept if it is one instant, or the difference of two, plus a known time";
constexpr const char* cannot_wait =
    "this waits for a span from `now`, `elapsed` or `remaining` that can have many values here, as when work is paused "
    "and resumed; wait until an instant instead, or let a timer go on with `keep`";

bool is_inf(const Value& time) { return time == Value::of_int(time_inf); }

// What a model holds against a number of its own, as an invariant may, is a count and no serial number.
bool is_held_against(const Value& number, const Node& comparison, const Program& program, const Model& model) {
  const auto is_fixed = [&](const Node& side) {
    return side.op == Op::Literal || side.op == Op::Constant ||
           (side.op == Op::Field && side.index < model.first_state);
  };
  return number.as_int() != std::numeric_limits<Int>::max() && !program.in_library(comparison.where) &&
         std::ranges::any_of(comparison.operands, is_fixed);
}

}  // namespace

Symbolic::Symbolic(Evaluator& evaluator, const Network& network, std::size_t atom_count, OpenTimes::Ask ask,
                   std::function<Time(const Wait&, const Node&)> open_window)
    : evaluator_(evaluator),
      network_(network),
      atom_count_(atom_count),
      open_window_(std::move(open_window)),
      times_(std::move(ask)) {}

void Symbolic::enter_outside(InstanceId instance) {
  in_use = this;
  at = nullptr;
  instance_ = instance;
  state_ = nullptr;
  long_sum_.reset();
}

void Symbolic::enter(Atom atom, InstanceId instance, AtomState& state, Event event) {
  enter_outside(instance);
  atom_ = atom;
  state_ = &state;
  event_ = event;
}

void Symbolic::restart(bool tracks_elapsed) {
  if (event_ == Event::OnTime) event_ = Event::Other;
  if (tracks_elapsed) state_->began = times_.now();
}

Trace Symbolic::here() const {
  return at != nullptr && at->where.file ? evaluator_.trace(at->where, instance_)
                                         : Trace{network_.model_of(instance_).where, instance_};
}

Halt Symbolic::undecided(std::string cause, const Trace& place) const {
  const std::vector<Location> places = place.shown_places(*network_.program);
  return {Halt::Undecided, std::move(cause), places[0], instance_, {places.begin() + 1, places.end()}};
}

auto Symbolic::or_halt(const auto& work) {
  try {
    return work();
  } catch (const Inexpressible&) {
    throw undecided(cannot_compute, here());
  }
}

Word Symbolic::settle(const Value& symbol) {
  if (is_serial(symbol)) serials_.refuse(symbol);
  return or_halt([&] { return times_.number(symbol); });
}

std::strong_ordering Symbolic::order(const Value& left, const Value& right) {
  if (is_serial(left) || is_serial(right)) return serials_.order(left, right);
  if (compare(Comparison::Less, left, right)) return std::strong_ordering::less;
  return compare(Comparison::Greater, left, right) ? std::strong_ordering::greater : std::strong_ordering::equal;
}

// An order is one question, so that the zone is cut only in two.
bool Symbolic::compare(Comparison comparison, const Value& left, const Value& right) {
  if (is_serial(left) != is_serial(right) && at != nullptr &&
      is_held_against(is_serial(left) ? right : left, *at, *network_.program, network_.model_of(instance_))) {
    serials_.refuse(is_serial(left) ? left : right);
  }
  const auto is_below = [&](bool strictly) {
    if (!is_serial(left) && !is_serial(right)) return or_halt([&] { return times_.is_below(left, right, strictly); });
    return strictly ? std::is_lt(serials_.order(left, right)) : std::is_lteq(serials_.order(left, right));
  };
  switch (comparison) {
    case Comparison::Equal: return !is_below(true) && is_below(false);
    case Comparison::NotEqual: return is_below(true) || !is_below(false);
    case Comparison::Less: return is_below(true);
    case Comparison::LessOrEqual: return is_below(false);
    case Comparison::Greater: return !is_below(false);
    case Comparison::GreaterOrEqual: break;
  }
  return !is_below(true);
}

std::optional<Value> Symbolic::evaluate(const Node& node, std::span<const Value> operands) {
  at = &node;
  if (node.op == Op::Now) return event_ == Event::Start && state_ != nullptr ? Value() : times_.now();
  if (node.op == Op::Remaining) return remaining();
  if (node.op == Op::Elapsed) {
    if (event_ == Event::OnTime) return Value::of_int(state_->lifetime.hi);
    if (!state_->began.is_symbol()) unexpected(node);
    return add(times_.now(), state_->began, -1);
  }
  if (node.op == Op::Update && may_count_serials(node) && state_ != nullptr)
    return serials_.count_up(operands[0], node.where, atom_, *state_);
  if (std::ranges::none_of(operands, &Value::is_symbol)) return std::nullopt;
  return node.op == Op::Between ? between(node, operands[0], operands[1]) : calculate(node, operands);
}

Value Symbolic::add(const Value& left, const Value& right, int sign) {
  Value sum = or_halt([&] { return times_.sum(left, right, sign); });
  if (!times_.is_simple(sum)) long_sum_ = here();
  return sum;
}

std::optional<Value> Symbolic::calculate(const Node& node, std::span<const Value> operands) {
  const Value& first = operands.front();
  const Value& last = operands.back();
  const Primitive primitive = node.primitive();
  if (primitive == Primitive::MinTime || primitive == Primitive::MinInt)
    return compare(Comparison::Less, last, first) ? last : first;
  if (primitive == Primitive::MaxTime || primitive == Primitive::MaxInt)
    return compare(Comparison::Less, first, last) ? last : first;
  if (primitive == Primitive::NegateTime) return add({}, first, -1);
  if (primitive == Primitive::AbsTime) return compare(Comparison::Less, first, {}) ? add({}, first, -1) : first;
  if (primitive == Primitive::AddTime)
    return is_inf(first) || is_inf(last) ? Value::of_int(time_inf) : add(first, last, 1);
  if (primitive != Primitive::SubtractTime) return std::nullopt;
  if (is_inf(last)) evaluator_.fail(node.where, instance_, devs::Fault::InfiniteTime);
  return is_inf(first) ? first : add(first, last, -1);
}

Value Symbolic::remaining() {
  const Lifetime lifetime = state_->lifetime;
  if (lifetime.lo == time_inf || lifetime.hi == 0) return Value::of_int(lifetime.hi);
  if (lifetime.is_bounded()) {
    const Value origin = times_.instant(state_->anchor.source.value_or(ClockSource{atom_}));
    Value left = add(add(origin, times_.now(), -1), Value::of_int(lifetime.hi), 1);
    if (!lifetime.is_window()) return left;
    if (compare(Comparison::LessOrEqual, left, {})) return {};
  }
  throw undecided("`remaining` has no one value inside a `between`; to go on with the same window, use `keep`", here());
}

Wait Symbolic::wait_for(const Value& time) {
  try {
    return times_.wait_for(time);
  } catch (const Inexpressible&) {
    const Model& model = network_.model_of(instance_);
    throw undecided(cannot_wait, {model.lowered ? model.where : (*network_.program)[model.ta].where, instance_});
  }
}

// One clock cannot tell both ends, so the first is kept as an instant.
Value Symbolic::between(const Node& node, const Value& lo, const Value& hi) {
  if (compare(Comparison::Less, lo, {}) || compare(Comparison::Greater, lo, hi))
    evaluator_.fail(node.where, instance_, devs::Fault::BadWindow);
  if (!compare(Comparison::Less, lo, hi)) return lo;
  Wait window = wait_for(hi);
  window.lifetime.lo = 0;
  if (lo != Value()) window.anchor.opening = add(times_.now(), lo, 1);
  if (lo != Value() && !window.anchor.opening.is_symbol())
    window.anchor.opening = add(times_.instant({start_clock}), window.anchor.opening, 1);
  return Value::of_int(open_window_(window, node));
}

bool Symbolic::has_opened(const Anchor& anchor) {
  return !anchor.opening.is_symbol() || compare(Comparison::LessOrEqual, anchor.opening, times_.now());
}

void Symbolic::send(const Value& value) {
  for_each_symbol(value, [&](const Value& symbol) {
    if (is_serial(symbol)) serials_.refuse(symbol);
  });
}

void Symbolic::rename(const Model& model, Few<ClockCopy, 2>& copies) {
  std::vector<Value*> times, serials;
  const auto note = [&](Value& value) {
    if (value.is_symbol()) (is_serial(value) ? serials : times).push_back(&value);
  };
  for (std::size_t variable = 0; variable < state_->variables.size(); ++variable) {
    bool has_symbols = false;
    for_each_symbol(state_->variables[variable], [&](const Value& /*symbol*/) { has_symbols = true; });
    if (has_symbols)
      change_parts(model.fields[model.first_state + variable].type, state_->variables[variable], is_scalar, note);
  }
  note(state_->began);
  note(state_->anchor.opening);
  for (Timer& timer : state_->timers) note(timer.anchor.opening);

  serials_.renumber(serials, *state_);
  try {
    const std::vector<ClockSource> sources = times_.rename(times, atom_, atom_count_);
    state_->instants = sources.size();
    for (std::size_t place = 0; place < sources.size(); ++place) {
      const ClockId clock = clock_for(ClockKind::Instant, place, atom_, atom_count_);
      if (sources[place] != ClockSource{clock}) copies.push_back({clock, sources[place]});
    }
  } catch (const Inexpressible&) {
    throw undecided(cannot_compute, long_sum_.value_or(Trace{model.where, instance_}));
  }
}

}  // namespace devsc::explore
