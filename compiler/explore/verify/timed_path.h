// Gives the steps of a symbolic path times in whole ticks: the earliest, in the roundest unit that will do.
#pragma once

#include "compiler/explore/zones/cycles.h"

namespace devsc::explore {

struct TimedStep {
  Step step;
  Time time = 0;
};

struct TimedPath {
  std::vector<TimedStep> stem;
  // Repeats for ever, each turn `period` later. Unless that is 0, its steps are those in (start, start + period].
  std::vector<TimedStep> loop = {};
  Time start = 0;
  Time period = 0;
};

enum class Pace { Instant, Advancing };

// None if whole ticks do not allow it. `pace` is that of the loop, if there is one. Throws LimitReached.
std::optional<TimedPath> give_times(const Machine& machine, const Lasso& path, Pace pace);

}  // namespace devsc::explore
