// Gives each component its own copy of its model, and each call its own copy of its function, so that the slicer can
// tell a statistic from a variable that matters even when the same code handles both.
#pragma once

#include "compiler/ir/network.h"

namespace devsc::explore {

// Adds the copies to `program`, which starts as a copy of the network's, and returns the network that uses them.
// In a large network or program, components and calls share their copies.
Network specialise(const Network& network, Program& program);

}  // namespace devsc::explore
