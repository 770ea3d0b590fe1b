// A search checks only the code that its slice keeps. This shows that the rest cannot fail either.
#pragma once

#include "compiler/explore/machine/machine.h"

namespace devsc::explore {

// Null if no run can fail but by an overflow of state that is left out, or at the end of time. The machine must list
// its states, and a search must have been through all of them without an error. Throws LimitReached.
// `longest_elapsed` is called only if there is a doubt without it. It gives a bound for each atom, which may be `inf`.
HaltPtr find_unsearched_failure(const Machine& machine, const std::function<std::vector<Time>()>& longest_elapsed);

}  // namespace devsc::explore
