// A convex set of clock values over real time, as a canonical difference-bound matrix (Dill, "Timing Assumptions and
// Verification of Finite-State Concurrent Systems", 1989; Bengtsson and Yi, "Timed Automata: Semantics, Algorithms and
// Tools", 2004).
//
// Invariant: a zone is never empty, and no bound can be tightened by going through a third clock. So each bound is
// reached or approached by some value, and one zone includes another exactly when none of its bounds is smaller.
#pragma once

#include <span>

#include "compiler/explore/machine/step.h"

namespace devsc::explore {

// "< c" is 2c and "<= c" is 2c + 1, so that the tighter of two bounds is the smaller number.
using Bound = Wide;
inline constexpr Bound unbounded = Bound{1} << 100;
constexpr Bound weak(Wide constant) { return 2 * constant + 1; }
constexpr Bound strict(Wide constant) { return 2 * constant; }
constexpr Wide constant_of(Bound bound) { return bound >> 1; }

inline constexpr Time never_compared = -1;

// What is asked of one clock until it is next restarted. `time_inf` in `lower` or `upper` keeps it exact.
struct ClockUse {
  ClockId clock;
  Time lower;                    // the largest c in a test "clock >= c"
  Time upper;                    // the largest c in a test "clock <= c"
  Time ceiling;                  // time cannot take it past this
  Time spread = never_compared;  // the largest c in a test "clock - other <= c", or with -c
  bool may_be_negative = false;
};
using ClockUses = Few<ClockUse, 12>;

// The ends of a clock's interval, whether or not it includes them.
struct ClockRange {
  Wide lo = 0;
  std::optional<Wide> hi = {};

  bool is_point() const { return hi == lo; }
};

class Zone {
 public:
  using Clocks = Few<ClockId, 12>;

  Zone() = default;
  Zone(Clocks clocks, std::vector<Bound> bounds) : clocks_(std::move(clocks)), bounds_(std::move(bounds)) {}

  // Only these are kept; any other clock may have any value.
  const Clocks& clocks() const { return clocks_; }
  const std::vector<Bound>& bounds() const { return bounds_; }

  ClockRange range(ClockId clock) const;
  bool can_reach(ClockId clock, Time value) const;
  bool can_be_below(ClockId clock, Time value) const;

  bool keeps(ClockId clock) const { return clock == now_clock || number_of(clock) != 0; }
  // On one clock minus another.
  Bound bound(ClockId plus, ClockId minus) const { return at(number_of(plus), number_of(minus)); }
  bool allows(const Difference& difference) const;

  // These return false, and change nothing, if no value would be left.
  bool at_least(ClockId clock, Time value);
  bool at_most(ClockId clock, Time value);
  bool below(ClockId clock, Time value);
  bool require(const Difference& difference);

  // The zone of `uses`, in which `restarted` are 0 unless they are copied to. The first two are in order.
  Zone carried_over(const ClockUses& uses, std::span<const ClockId> restarted,
                    std::span<const ClockCopy> copies = {}) const;
  // These two take the zone's own clocks.
  void let_time_pass(const ClockUses& uses);
  // Adds only values that can do no more than one already there can, which makes zones finitely many. This is
  // Extra+ LU of Behrmann, Bouyer, Larsen and Pelánek, "Lower and Upper Bounds in Zone-Based Abstractions of Timed
  // Automata" (2006), cut back to the ceilings. It is applied as if each negative clock were shifted up to 0, and
  // spares the differences that are within the spread of their two clocks.
  void extrapolate(const ClockUses& uses);

 private:
  std::size_t size() const { return clocks_.size() + 1; }
  // The bound on clock `row` minus clock `column`. Number 0 is always zero.
  Bound& at(std::size_t row, std::size_t column) { return bounds_[row * size() + column]; }
  Bound at(std::size_t row, std::size_t column) const { return bounds_[row * size() + column]; }
  // 0 if it is not kept.
  std::size_t number_of(ClockId clock) const;
  bool constrain(std::size_t row, std::size_t column, Bound bound);
  void close();

  Clocks clocks_;
  std::vector<Bound> bounds_ = {1};
};

}  // namespace devsc::explore
