// Gives one form to the states of a model in process form that differ only in the numbers of tasks, slots and tickets.
//
// Invariant: the scheduler does the same before and after. It only compares ages, and the order in which arms were
// opened, so ranks will do for both; and it does nothing with a slot or a ticket but look it up.
#pragma once

#include "compiler/explore/machine/atom_state.h"

namespace devsc::explore {

std::vector<std::size_t> variables_with_tasks(const Model& model);

// Between two steps. A timer whose clock changes gets the old one as its source.
void renumber_tasks(const Model& model, std::uint32_t scheduler, std::span<const std::size_t> with_tasks,
                    AtomState& state, Atom atom, std::size_t atom_count);

}  // namespace devsc::explore
