// The values that one cell may have: the interval domain of Cousot and Cousot, "Abstract Interpretation" (1977).
//
// An interval holds every value that a run can give its cell, with the two exceptions that `verify` excuses. The last
// 0.2% of the range of time is never reached. State that is left out and keeps growing is followed for about a
// thousand steps; whatever comes from it is marked `grows`, and no comparison with it is settled.
#pragma once

#include <limits>
#include <vector>

#include "compiler/ir/operations.h"
#include "compiler/ir/value.h"

namespace devsc::explore {

// Holds every int and every real exactly.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64);

inline constexpr Number endless_number = std::numeric_limits<Number>::infinity();
inline constexpr Number short_time = 0x1p53L;
inline constexpr Number latest_now = 0x1p63L - 2 * short_time;

struct Interval {
  // What a time has to do with `now`, which says whether a sum that overflows has only met the end of time.
  enum class Clock : std::uint8_t {
    None,
    Span,    // at most the time between two moments
    Moment,  // `now`, at some step, plus a finite time
  };
  enum class Tense : std::uint8_t { Unknown, Past, Present };  // `<= now`, and `== now`

  Number lo = endless_number;
  Number hi = -endless_number;
  bool has_inf = false;  // for a time, whose `lo` and `hi` are finite. A real's are not.
  bool has_nan = false;
  bool grows = false;
  Clock clock = Clock::None;
  Tense tense = Tense::Unknown;

  static Interval point(Number value) { return {value, value}; }
  static Interval of(Type scalar, const Value& value);
  // For a string or a container: of its length.
  static Interval any(Type type);
  static Interval now() { return {.lo = 0, .hi = latest_now, .clock = Clock::Moment, .tense = Tense::Present}; }
  // Of `elapsed`. `most` may be `inf`.
  static Interval time_passed(Time least, Time most);

  bool has_numbers() const { return lo <= hi; }
  bool is_empty() const { return !has_numbers() && !has_inf && !has_nan; }
  bool is_point() const { return lo == hi && !has_inf && !has_nan && !grows; }
  bool is_short() const { return lo >= -short_time && hi <= short_time; }
  bool is_past() const { return tense != Tense::Unknown || (hi <= 0 && !has_inf && !grows); }
  bool contains(Number value) const { return lo <= value && value <= hi; }
  bool operator==(const Interval&) const = default;

  void include(Number value);
  void join(const Interval& other);
  // Joins, but does not follow a growth that has been marked already.
  void join_unless_growing(const Interval& other);
  // These two take the interval as it was one step ago, and leap ahead so that an iteration ends.
  void widen(const Interval& before, Type type);
  void mark_growing(const Interval& before, Type type);

  // The values for which `value COMPARISON other` can come out as `truth`.
  Interval narrowed(Comparison comparison, bool truth, const Interval& other, Type type) const;
};

// One for each cell of a value.
using Intervals = std::vector<Interval>;

// `a < b` as `b > a`.
Comparison mirrored(Comparison comparison);

}  // namespace devsc::explore
