// A run's arena: the records, the constants, the table of children, and then the elements of dynamic arrays.
#pragma once

#include "runtime/kernel/run.h"

namespace devs {

// Gives a run its arena, with this much room for elements, and its lists and empty schedule.
void make_room(Run* run, Word element_bytes);

// Where the room for elements starts.
Word fixed_bytes(const CompiledModel& model);

// Moves the arena to where it has at least this many bytes free. The calendar must then be filled again.
void grow_arena(Run* run, Word needed);

}  // namespace devs
