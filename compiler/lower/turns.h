// The two functions that a process becomes: one starts it, and one gives it a turn.
#pragma once

#include "compiler/lower/conditions.h"

namespace devsc::lowering {

// Takes the process's arguments and the number of the `start`, and gives the task.
Function write_starter(Story& story, const ProcessPlan& plan);

// Takes the slot and the step at which it goes on, and runs until it waits or ends.
Function write_turn(Story& story, const ProcessPlan& plan, const Conditions& conditions);

}  // namespace devsc::lowering
