// Gives each component its own copy of its model, and each call its own copy of its function, so that the slicer can
// tell a statistic from a variable that matters even when the same code handles both.
#pragma once

#include "compiler/explore/slice/slice.h"

namespace devsc::explore {

// Adds the copies to `program`, which starts as a copy of the network's, and returns the network that uses them.
// In a large network or program, components and calls share their copies.
// With ProcessTime::Clocks, `now` is 0 in the copies of the scheduler and of a lowered model's `ta`.
// Only `verify` keeps the properties. It has no use for random streams, nor for the end of the range of time.
Network specialise(const Network& network, Program& program, Purpose purpose, ProcessTime process_time);

}  // namespace devsc::explore
