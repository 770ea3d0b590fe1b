// The times of a path's steps, as the least solution of difference constraints. It knows nothing of zones, so it is
// what shows that a path is real.
//
// A loop is unrolled twice, and its second turn is the first one plus an unknown period. Invariant: after the second
// turn each clock either has the value that it had after the first, or has only grown and is in no test that growth
// could break. So every later turn has the constraints of the second.
#pragma once

#include "compiler/explore/machine/machine.h"

namespace devsc::explore {

// A bound over real time, which may be only approached.
struct Extreme {
  Wide time = 0;
  bool attained = true;

  bool operator==(const Extreme&) const = default;
};

enum class Pace { Instant, Advancing };

// Throws LimitReached.
class Timetable {
 public:
  using Steps = std::vector<const Step*>;

  Timetable(const Machine& machine, const Steps& stem, const Steps& loop = {}, Pace pace = Pace::Instant);

  // Between two positions in the stem.
  void require_more_than(std::size_t later, std::size_t earlier, Time gap) { require(later, earlier, gap, true); }

  // The largest power of ten, up to a second, that divides every bound.
  Time roundest_unit() const;
  // In multiples of the unit.
  bool solve(Time unit);
  Time time(std::size_t position) const;
  Time period() const { return static_cast<Time>(period_); }

  // These two are over real time, and for a path with no loop.
  bool is_possible();
  // Of time[to] - time[from]; none if there is no such bound. The path must be possible.
  std::optional<Extreme> least(std::size_t to, std::size_t from);

 private:
  // time[later] - time[earlier] >= gap + periods * period, or > if it is strict.
  struct Constraint {
    std::size_t later, earlier;
    Wide gap;
    int periods;
    bool strict;
  };
  // A clock's value is the time since this position, plus the shift.
  struct Origin {
    std::size_t position = 0;
    Wide shift = 0;
    ClockId root = now_clock;  // the clock that had it when the second turn began
  };
  using Origins = std::map<ClockId, Origin>;

  Origin origin(ClockId clock, std::size_t position) const;
  void follow(const Step& step, ConfigId source, std::size_t position);
  void require(const Difference& test, std::size_t position);
  void require(std::size_t later, std::size_t earlier, Wide gap, bool strict = false, int periods = 0);
  void require_repetition(ConfigId config, const Origins& earlier);
  std::optional<std::pair<Wide, Wide>> relax(Wide scale, Wide least_step, std::optional<std::size_t> from = {});

  const Machine& machine_;
  std::size_t size_, loop_size_;
  Pace pace_;
  Origins origins_;
  std::vector<std::pair<ClockId, ClockId>> tested_roots_;  // in the second turn
  bool can_repeat_ = true;
  std::vector<Constraint> forward_, backward_;
  std::vector<Wide> times_;
  Wide period_ = 0;
  std::size_t relaxations_ = 0;
};

}  // namespace devsc::explore
