// Gives the steps of a symbolic path times in whole ticks: the earliest, in the roundest unit that will do.
#pragma once

#include "compiler/explore/verify/timetable.h"
#include "compiler/explore/zones/cycles.h"

namespace devsc::explore {

struct TimedStep {  // NOLINT(bugprone-exception-escape): as Step
  Step step;
  Time time = 0;
};

struct TimedPath {
  std::vector<TimedStep> stem;
  // Repeats for ever, each turn `period` later. Unless that is 0, its steps are those in (start, start + period].
  std::vector<TimedStep> loop = {};
  Time start = 0;
  Time period = 0;
  Time waiting_since = 0, late_at = 0;  // only of a path that is late
};

// None if whole ticks do not allow it. `pace` is that of the loop, if there is one. Throws LimitReached.
std::optional<TimedPath> give_times(const Machine& machine, const Lasso& path, Pace pace);
// Likewise, with its last step as early as ticks allow, however odd the times.
std::optional<TimedPath> give_earliest_times(const Machine& machine, const std::vector<Step>& path);
// Likewise, so that after its last step time can pass beyond the limit, counted from its last that is `progress`.
std::optional<TimedPath> give_late_times(const Machine& machine, const std::vector<Step>& path, Time limit);

// These are over real time, and have none for a path that is not possible.
bool is_possible(const Machine& machine, const std::vector<Step>& path);
std::optional<Extreme> earliest_end(const Machine& machine, const std::vector<Step>& path);
// From its last step that is `progress`, until the next step must come; `inf` if none must.
std::optional<Extreme> longest_wait(const Machine& machine, const std::vector<Step>& path);

}  // namespace devsc::explore
