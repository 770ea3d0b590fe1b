// Infers what each function does, and checks it where the function is used.
#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/diagnostics.h"

namespace devsc {

// A member of a model, or a constant, with what it is allowed.
struct Obligation {
  FunctionId function;
  std::string description;
  std::uint32_t allowed = 0;
  std::uint32_t field_limit = UINT32_MAX;  // it may read only the fields before this one
};

// Fills in Function::effects, Function::recursive and Node::writes.
void check_effects(Program& program, const std::vector<Obligation>& obligations, Diagnostics& diagnostics);

// Warns of handlers that restart unnoticed, or count `elapsed` twice.
void warn_of_slips(const Program& program, Diagnostics& diagnostics);

}  // namespace devsc
