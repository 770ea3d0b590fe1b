// Most primitives are monotone in each operand between -1, 0, 1 and the ends of its type. So their extremes, their
// NaNs and their faults all show at those points and at the ends of the intervals, where the kernel's own code is run.
// The few that are not monotone add an envelope, and each draw is bounded by the 53 bits that it starts from.
#include "compiler/explore/intervals/primitives.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "runtime/kernel/primitive_calls.h"

namespace devsc::explore {
namespace {

using Clock = Interval::Clock;
using Tense = Interval::Tense;
using Operands = std::span<const Interval>;

constexpr Number most_exponential = 36.8L;  // -log(2^-53)
constexpr Number most_normal = 8.58L;       // the square root of twice that
constexpr Number most_tangent = 1e19L;      // no double is nearer to a pole

struct Sampling {
  [[noreturn]] static void fail(devs::Fault fault, Word /*first*/ = 0, Word /*second*/ = 0) { throw fault; }
  static bool in_process_form() { return false; }
  [[noreturn]] static Word bits() { throw std::logic_error("a draw is sampled"); }
  [[noreturn]] static Int choose(Int /*lo*/, Int /*hi*/) { throw std::logic_error("a choice is sampled"); }
};

// Throws devs::Fault.
Word apply(Primitive primitive, const Word* operands) {
  Sampling at;
  switch (primitive) {
#define DEVSC_APPLY(name, function, ...) \
  case Primitive::name: return devs::primitive::apply(devs::primitive::function<Sampling>, at, operands);
    DEVS_PRIMITIVES(DEVSC_APPLY)  // NOLINT(bugprone-branch-clone): some rows share a function
#undef DEVSC_APPLY
  }
  return 0;
}

std::vector<Value> samples_of(const Interval& interval, Type type) {
  std::vector<Value> samples;
  if (interval.has_inf) samples.push_back(Value::of_int(time_inf));
  if (interval.has_nan) samples.push_back(Value::of_real(NAN));
  const auto add = [&](std::initializer_list<Number> numbers) {
    for (const Number number : numbers) {
      if (!interval.contains(number)) continue;
      const Value sample =
          type == real_type ? Value::of_real(static_cast<double>(number)) : Value::of_int(static_cast<Int>(number));
      if (std::ranges::find(samples, sample) == samples.end()) samples.push_back(sample);
    }
  };
  add({interval.lo, interval.hi, -1, 0, 1});
  if (type == real_type) add({-DBL_MAX, -DBL_TRUE_MIN, -0.0L, DBL_TRUE_MIN, DBL_MAX});
  return samples;
}

struct Sampled : PrimitiveEstimate {
  bool overflows_below = false;
};

bool leaves_range_below(Primitive primitive, const Interval& first, const Interval& second) {
  using enum Primitive;
  if (primitive == NegateInt || primitive == NegateTime || primitive == AbsInt || primitive == AbsTime) return false;
  if (primitive == SubtractInt || primitive == SubtractTime) return second.lo > 0;
  const bool by_first = primitive == AddInt || primitive == AddTime || info(primitive).arity() == 1;
  return by_first ? first.lo < 0 : std::signbit(first.lo) != std::signbit(second.lo);
}

void try_sample(Primitive primitive, const Value& left, const Value& right, Sampled& found) {
  const PrimitiveInfo& row = info(primitive);
  const Interval first = Interval::of(row.parameter(0), left);
  const Interval second = row.arity() > 1 ? Interval::of(row.parameter(1), right) : Interval();
  const Word words[] = {left.as_word(), right.as_word(), 0};
  try {
    const Interval result = Interval::of(row.result(), Value::of_word(row.result(), apply(primitive, words)));
    found.result.join(result);
    // A product that has become `inf` has passed every finite time on its way.
    if (result.has_inf && !first.has_inf && !second.has_inf) found.result.include(time_inf - 1);
  } catch (const devs::Fault fault) {
    using enum devs::Fault;
    if (fault == DivisionByZero || fault == ShiftCount || fault == NoSuchMember) return;
    if (first.has_nan || second.has_nan || fault == TimeIsNan) {
      found.meets_nan = true;
    } else if (fault == InfiniteTime) {
      found.meets_infinity = true;
    } else {
      const bool below = leaves_range_below(primitive, first, second);
      const bool is_infinite = fault == NotAnInt && std::isinf(first.lo);
      (is_infinite ? found.meets_infinity : found.overflows) = true;
      found.overflows_below = found.overflows_below || below;
      found.result.include(below ? Interval::any(row.result()).lo : Interval::any(row.result()).hi);
    }
  }
}

Sampled sample(Primitive primitive, Operands operands) {
  const PrimitiveInfo& row = info(primitive);
  const std::vector<Value> rights = row.arity() > 1 ? samples_of(operands[1], row.parameter(1)) : std::vector<Value>(1);
  Sampled found;
  for (const Value& left : samples_of(operands[0], row.parameter(0))) {
    for (const Value& right : rights) try_sample(primitive, left, right, found);
  }
  found.result.grows = !found.result.is_empty() && std::ranges::any_of(operands, &Interval::grows);
  return found;
}

// The envelope holds all that the samples miss, however far an operand grows, unless it says that it grows itself.
Sampled sample_within(Primitive primitive, Operands operands, const Interval& envelope) {
  Sampled found = sample(primitive, operands);
  if (std::ranges::all_of(operands, &Interval::is_point)) return found;
  found.result.grows = false;
  found.result.join(envelope);
  return found;
}

Interval remainders(const Interval& dividend, const Interval& divisor, Number step) {
  Interval all{.lo = std::min<Number>(0, divisor.lo + step),
               .hi = std::max<Number>(0, divisor.hi - step),
               .grows = divisor.grows};
  if (dividend.lo >= 0 && !dividend.grows) all.hi = std::clamp<Number>(dividend.hi, 0, all.hi);
  return all;
}

// The ints with no more bits than these.
Interval as_wide_as(Operands operands) {
  Number top = 1;
  Interval all = Interval::point(0);
  for (const Interval& operand : operands) {
    while (top <= operand.hi || -top > operand.lo) top *= 2;
    all.grows = all.grows || operand.grows;
  }
  all.hi = top - 1;
  if (std::ranges::any_of(operands, [](const Interval& operand) { return operand.lo < 0; })) all.lo = -top;
  return all;
}

Interval conjunctions(Operands operands) {
  for (const Interval& mask : {operands[1], operands[0]}) {
    if (mask.lo >= 0 && !mask.grows) return {0, mask.hi};
  }
  return as_wide_as(operands);
}

Interval shifted_left(const Interval& value, const Interval& count) {
  const Number factor = std::exp2(count.grows ? 63 : std::clamp<Number>(count.hi, 0, 63));
  const Interval all{
      .lo = std::min<Number>(0, value.lo) * factor, .hi = std::max<Number>(0, value.hi) * factor, .grows = value.grows};
  return all.lo < INT64_MIN || all.hi > INT64_MAX ? Interval::any(int_type) : all;
}

bool is_like_a_span(const Interval& time) { return time.clock == Clock::Span || time.grows || time.is_short(); }

Sampled add_times(const Interval& left, const Interval& right) {
  Sampled sum = sample(Primitive::AddTime, std::array{left, right});
  const bool are_spans = is_like_a_span(left) && is_like_a_span(right);
  const Clock clock = std::max(left.clock, right.clock);
  const bool has_span = is_like_a_span(left) || is_like_a_span(right);
  if (are_spans || clock == Clock::Moment) sum.result.clock = clock;
  if (are_spans || (clock == Clock::Moment && (has_span || !sum.overflows_below))) sum.overflows = false;
  return sum;
}

Sampled subtract_times(const Interval& left, const Interval& right) {
  Sampled difference = sample(Primitive::SubtractTime, std::array{left, right});
  Interval& result = difference.result;
  const bool are_spans = is_like_a_span(left) && is_like_a_span(right);
  if (are_spans) result.clock = std::max(left.clock, right.clock) == Clock::None ? Clock::None : Clock::Span;
  if (left.clock == Clock::Moment) result.clock = right.clock == Clock::Moment ? Clock::Span : Clock::Moment;
  if (are_spans || (left.clock == Clock::Moment && !difference.overflows_below)) difference.overflows = false;
  if (left.is_past() && right.lo >= 0 && !right.grows) result.tense = Tense::Past;
  if (left.tense == Tense::Present && right.is_past() && result.hi >= 0) result.lo = std::max<Number>(result.lo, 0);
  return difference;
}

Sampled pick_time(Primitive primitive, const Interval& left, const Interval& right) {
  Sampled picked = sample(primitive, std::array{left, right});
  Interval either = left;
  either.join(right);
  picked.result.clock = either.clock;
  const bool is_past = primitive == Primitive::MinTime ? left.is_past() || right.is_past() : either.is_past();
  if (is_past) picked.result.tense = Tense::Past;
  return picked;
}

// A real, or a time in ticks, from `lo` to `hi`. The slack covers the rounding on the way.
PrimitiveEstimate drawn(Primitive primitive, Number lo, Number hi, bool may_be_nan = false) {
  const auto rounded = [](Number end, Number slack) { return static_cast<double>(end + std::abs(end) * slack); };
  const auto bounded = [](Number end) { return std::clamp<Number>(end, -2.0L * DBL_MAX, 2.0L * DBL_MAX); };
  if (!(lo <= hi)) return {};
  const Interval real{.lo = rounded(bounded(lo), -1e-15L), .hi = rounded(bounded(hi), 1e-15L), .has_nan = may_be_nan};
  if (info(primitive).result() == real_type) return {real};
  return sample(Primitive::MultiplyTimeReal, std::array{Interval::point(1), real});
}

PrimitiveEstimate lognormal(Primitive primitive, const Interval& mean, const Interval& deviation) {
  const Number ratio = deviation.hi / std::max<Number>(mean.lo, DBL_TRUE_MIN);
  const Number spread = std::min(std::sqrt(std::log1p(ratio * ratio + DBL_EPSILON)), most_normal);
  return drawn(primitive, 0, mean.hi * std::exp(spread * (most_normal - spread / 2)), ratio * ratio > DBL_MAX);
}

// Marsaglia and Tsang give d(1 + x / sqrt(9d))^3 for a normal x, with d from 2/3 to the shape plus 2/3.
Number most_gamma(Number shape) { return shape + most_normal * std::sqrt(shape + 1) + 55; }

// How far rounding can take a draw outside its ends.
Number rounding_across(Number lo, Number hi) { return std::min<Number>(hi - lo, DBL_MAX) * 1e-15L; }

// A product of two widths is taken on the way.
PrimitiveEstimate triangular(Primitive primitive, Number lo, Number hi) {
  const bool is_too_wide = (hi - lo) * (hi - lo) > DBL_MAX;
  if (is_too_wide) return drawn(primitive, -endless_number, endless_number);
  return drawn(primitive, lo - rounding_across(lo, hi), hi + rounding_across(lo, hi));
}

PrimitiveEstimate estimate(Primitive primitive, Operands operands) {
  const Interval& first = operands.front();
  const Interval& last = operands.back();
  using enum Primitive;
  switch (primitive) {
    case AddInt:
    case AddReal:
    case SubtractInt:
    case SubtractReal:
    case NegateInt:
    case NegateReal:
    case NegateTime:
    case MultiplyInt:
    case MultiplyReal:
    case MultiplyTimeInt:
    case MultiplyIntTime:
    case MultiplyTimeReal:
    case MultiplyRealTime:
    case DivideReal:
    case DivideTimeInt:
    case DivideTimeReal:
    case DivideTimeTime:
    case FloorDivide:
    case BitNot:
    case Not:
    case AbsInt:
    case AbsReal:
    case MinInt:
    case MinReal:
    case MaxInt:
    case MaxReal:
    case IntToReal:
    case SameReal:
    case SameInt:
    case RealToInt:
    case Ticks:
    case FloorInt:
    case Floor:
    case CeilInt:
    case Ceil:
    case RoundInt:
    case Round:
    case Sqrt:
    case Exp:
    case Log:
    case Asin:
    case Acos:
    case Atan:
    case Tanh: return sample(primitive, operands);
    case AddTime: return add_times(first, last);
    case SubtractTime: return subtract_times(first, last);
    case MinTime:
    case MaxTime: return pick_time(primitive, first, last);
    case AbsTime: {
      PrimitiveEstimate size = sample(primitive, operands);
      size.result.clock = first.clock;
      return size;
    }

    case ModuloInt:
    case ModuloTime: return sample_within(primitive, operands, remainders(first, last, 1));
    case ModuloReal: return sample_within(primitive, operands, remainders(first, last, 0));
    case BitAnd: return sample_within(primitive, operands, conjunctions(operands));
    case BitOr:
    case BitXor: return sample_within(primitive, operands, as_wide_as(operands));
    case WrappingAdd:
    case WrappingMultiply: return sample_within(primitive, operands, Interval::any(int_type));
    case ShiftLeft: return sample_within(primitive, operands, shifted_left(first, last));
    case ShiftRight: {
      const Interval count{std::clamp<Number>(last.lo, 0, 63), std::clamp<Number>(last.hi, 0, 63)};
      return sample(primitive, std::array{first, last.grows ? Interval{0, 63} : count});
    }
    case EnumMember: return sample_within(primitive, operands, {0, last.hi - 1});
    case Sin:
    case Cos: return sample_within(primitive, operands, {-1, 1});
    case Tan: return sample_within(primitive, operands, {-most_tangent, most_tangent});
    case Atan2: return sample_within(primitive, operands, {-4, 4});
    case Pow:
      if (first.lo > 0 || (first.lo == 0 && last.lo >= 0) || last.is_point()) return sample(primitive, operands);
      return {Interval::any(real_type)};

    case Random: return {{0, 1 - 0x1p-53L}};
    case Uniform:
    case UniformTime: return drawn(primitive, first.lo, last.hi + rounding_across(first.lo, last.hi));
    case Triangular:
    case TriangularTime: return triangular(primitive, first.lo, last.hi);
    case Exponential:
    case ExponentialTime: return drawn(primitive, 0, first.hi * most_exponential);
    case Normal:
    case NormalTime: return drawn(primitive, first.lo - last.hi * most_normal, first.hi + last.hi * most_normal);
    case Lognormal:
    case LognormalTime: return lognormal(primitive, first, last);
    case Gamma:
    case GammaTime: return drawn(primitive, 0, last.hi * most_gamma(first.hi));
    case Weibull:
    case WeibullTime:
      return drawn(primitive, 0, last.hi * std::pow(most_exponential, 1 / std::max<Number>(first.lo, DBL_TRUE_MIN)));
    case UniformInt:
    case Choose: return {{first.lo, last.hi}};
    case Bernoulli: return {{0, 1}};
    // The method has no bound, but the chance of passing this one is below 2^-1000.
    case Poisson: return {{0, std::floor(4 * std::clamp<Number>(first.hi, 0, 1e18L) + 1'000)}};
  }
  return {};
}

}  // namespace

PrimitiveEstimate estimate_primitive(Primitive primitive, std::span<const Interval> operands) {
  if (std::ranges::any_of(operands, &Interval::is_empty)) return {};
  const Interval none;
  return estimate(primitive, operands.empty() ? Operands(&none, 1) : operands);
}

}  // namespace devsc::explore
