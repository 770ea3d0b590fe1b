// Evaluates the constants, and makes every component from the root down.
#pragma once

#include "compiler/ir/network.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/limits.h"

namespace devsc {

// Gives the program's constants their values. The network is empty if the program has no root.
// Throws CompileFailure.
Network elaborate(Program& program, Diagnostics& diagnostics, const limits::Adjustable& budget = {});

}  // namespace devsc
