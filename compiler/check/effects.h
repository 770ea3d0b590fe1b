// Infers what each function does, and checks it where the function is used.
#pragma once

#include "compiler/check/obligation.h"
#include "compiler/ir/program.h"
#include "compiler/support/diagnostics.h"

namespace devsc {

// Fills in Function::effects, Function::recursive and Node::writes.
void check_effects(Program& program, const std::vector<Obligation>& obligations, Diagnostics& diagnostics);

// Warns of handlers that restart unnoticed, or count `elapsed` twice.
void warn_of_slips(const Program& program, Diagnostics& diagnostics);

}  // namespace devsc
