#include "compiler/explore/intervals/interval.h"

#include <algorithm>
#include <cmath>

#include "runtime/kernel/buffer.h"

#include "compiler/explore/machine/symbol_kind.h"

namespace devsc::explore {
namespace {

constexpr Number steps_of_growth = 1'000;

Comparison negated(Comparison comparison) {
  switch (comparison) {
    case Comparison::Equal: return Comparison::NotEqual;
    case Comparison::NotEqual: return Comparison::Equal;
    case Comparison::Less: return Comparison::GreaterOrEqual;
    case Comparison::LessOrEqual: return Comparison::Greater;
    case Comparison::Greater: return Comparison::LessOrEqual;
    case Comparison::GreaterOrEqual: return Comparison::Less;
  }
  return comparison;
}

// The numbers that stand in this relation to one of `other`'s. `inf` is the largest int, as it is in a run.
Interval related(Comparison comparison, const Interval& other, Type type) {
  Interval ends{other.lo, other.hi};
  if (other.has_inf) ends.include(time_inf);
  if (!ends.has_numbers()) return {};
  const Number step = type == real_type ? 0 : 1;
  switch (comparison) {
    case Comparison::Equal: return ends;
    case Comparison::NotEqual: return {-endless_number, endless_number};
    case Comparison::Less: return {-endless_number, ends.hi - step};
    case Comparison::LessOrEqual: return {-endless_number, ends.hi};
    case Comparison::Greater: return {ends.lo + step, endless_number};
    case Comparison::GreaterOrEqual: return {ends.lo, endless_number};
  }
  return {};
}

}  // namespace

Comparison mirrored(Comparison comparison) {
  switch (comparison) {
    case Comparison::Equal:
    case Comparison::NotEqual: return comparison;
    case Comparison::Less: return Comparison::Greater;
    case Comparison::LessOrEqual: return Comparison::GreaterOrEqual;
    case Comparison::Greater: return Comparison::Less;
    case Comparison::GreaterOrEqual: return Comparison::LessOrEqual;
  }
  return comparison;
}

Interval Interval::of(Type scalar, const Value& value) {
  if (value.is_symbol()) {
    constexpr Number last_time = time_inf - 1;
    switch (kind_of(value)) {
      case SymbolKind::Moment: return {.lo = 0, .hi = last_time, .clock = Clock::Moment};
      case SymbolKind::Span: return {.lo = -latest_now, .hi = latest_now, .clock = Clock::Span};
      case SymbolKind::OtherTime: return {-last_time, last_time};
      case SymbolKind::Serial: return {.lo = 0, .hi = 2 * greatest_first_serial, .grows = true};
    }
  }
  if (scalar == real_type) return std::isnan(value.as_real()) ? Interval{.has_nan = true} : point(value.as_real());
  return scalar == time_type && value.as_int() == time_inf ? Interval{.has_inf = true} : point(value.as_int());
}

Interval Interval::any(Type type) {
  switch (type->kind) {
    case Kind::Bool: return {0, 1};
    case Kind::Int: return {INT64_MIN, INT64_MAX};
    case Kind::Real: return {.lo = -endless_number, .hi = endless_number, .has_nan = true};
    case Kind::Time: return {.lo = INT64_MIN, .hi = time_inf - 1, .has_inf = true};
    case Kind::Enum: return {0, static_cast<Number>(type->fields.size) - 1};
    case Kind::String:
    case Kind::List:
    case Kind::Map: return {0, devs::max_length};
    case Kind::Struct: break;
  }
  throw std::logic_error("a struct has no cell of its own");
}

Interval Interval::time_passed(Time least, Time most) {
  const bool is_open = most == time_inf;
  return {.lo = static_cast<Number>(least),
          .hi = is_open ? std::max<Number>(least, latest_now) : most,
          .clock = is_open ? Clock::Span : Clock::None,
          .tense = Tense::Past};
}

void Interval::include(Number value) {
  lo = std::min(lo, value);
  hi = std::max(hi, value);
}

void Interval::join(const Interval& other) {
  if (other.is_empty()) return;
  if (is_empty()) {
    *this = other;
    return;
  }
  const auto is_unrelated = [](const Interval& time) { return time.clock == Clock::None && !time.is_short(); };
  clock = is_unrelated(*this) || is_unrelated(other) ? Clock::None : std::max(clock, other.clock);
  if (tense != other.tense) tense = is_past() && other.is_past() ? Tense::Past : Tense::Unknown;
  lo = std::min(lo, other.lo);
  hi = std::max(hi, other.hi);
  has_inf = has_inf || other.has_inf;
  has_nan = has_nan || other.has_nan;
  grows = grows || other.grows;
}

void Interval::join_unless_growing(const Interval& other) {
  const Interval before = *this;
  join(other);
  if (!before.grows || !other.grows || !before.has_numbers()) return;
  lo = before.lo;
  hi = before.hi;
  clock = before.clock;
}

void Interval::widen(const Interval& before, Type type) {
  if (!before.has_numbers()) return;
  const Interval all = any(type);
  if (lo < before.lo) lo = all.lo;
  if (hi > before.hi) hi = all.hi;
}

void Interval::mark_growing(const Interval& before, Type type) {
  if (!before.has_numbers() || (lo == before.lo && hi == before.hi)) return;
  grows = true;
  // Room is left for a small sum, which would overflow only with the growth itself.
  const Number most = type == real_type ? endless_number : latest_now;
  if (lo < before.lo) lo -= (before.lo - lo) * steps_of_growth;
  if (hi > before.hi) hi += (hi - before.hi) * steps_of_growth;
  const Interval all = any(type);
  lo = std::clamp(lo, std::max(all.lo, -most), most);
  hi = std::clamp(hi, -most, std::min(all.hi, most));
}

Interval Interval::narrowed(Comparison comparison, bool truth, const Interval& other, Type type) const {
  if (other.is_empty()) return {};
  const bool nan_fits = truth == (comparison == Comparison::NotEqual);
  if (other.grows || (nan_fits && other.has_nan)) return *this;
  const Comparison relation = truth ? comparison : negated(comparison);
  const Interval allowed = related(relation, other, type);
  Interval left = *this;
  left.has_nan = has_nan && nan_fits;
  left.has_inf = has_inf && allowed.contains(time_inf);
  left.lo = std::max(lo, allowed.lo);
  left.hi = std::min(hi, allowed.hi);
  if (relation == Comparison::NotEqual) {
    if (other.has_inf && !other.has_numbers()) left.has_inf = false;
    if (other.is_point() && left.lo == other.lo && (type != real_type || left.is_point()))
      left.lo = left.is_point() ? endless_number : left.lo + 1;
    if (other.is_point() && left.hi == other.lo && type != real_type) left.hi -= 1;
  }
  if (left.has_numbers()) return left;
  left.lo = endless_number;
  left.hi = -endless_number;
  if (!grows || !has_numbers() || !allowed.has_numbers()) return left;
  // It gets there by growing, and these are the first values that it comes to.
  const Number first = std::clamp(lo, allowed.lo, allowed.hi) + (relation == Comparison::NotEqual ? 1 : 0);
  if (any(type).contains(first)) left.include(first);
  return left;
}

}  // namespace devsc::explore
