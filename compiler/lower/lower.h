// Rewrites a checked program so that no operation with the trait Lowered is left: each model in process form becomes
// one with `ta` and `output`, and each `defer` is written out wherever its block is left.
#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/diagnostics.h"

namespace devsc {

// It adds only state, so a network that was elaborated before stays good. Returns whether there was anything to do.
// Throws CompileFailure if a process grows too large.
bool lower(Program& program, Diagnostics& diagnostics);

}  // namespace devsc
