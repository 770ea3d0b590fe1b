// Runs a timed path through the model's whole code, to tell it with every variable and value in place.
#pragma once

#include "compiler/explore/verify/timed_path.h"

namespace devsc::explore {

struct RootEvent {
  Time time;
  bool output;
  PortValue message;
};

struct Story {
  std::string text;  // a line for each step, and under it what changed
  std::vector<RootEvent> events;
  Time end = 0;
  HaltPtr error;  // that of the last step, or of an `accepting` after it
};

// `searched` is the machine that the path was found in.
Story replay(const Machine& searched, const TimedPath& path, SearchBudget& budget);
// Adds that nothing more happens.
void end_idly(const Network& network, Story& story);

}  // namespace devsc::explore
