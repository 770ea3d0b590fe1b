// Finds what each function does, with all that it calls.
#pragma once

#include "compiler/ir/program.h"

namespace devsc {

// Sets Function::effects, Function::recursive, Node::writes and Node::waits afresh.
void infer_effects(Program& program);

// What the node itself does, with a callee but without its operands. A Start does not do what its process does.
std::uint32_t effects_of(const Program& program, const Function& function, const Node& node);

// Groups of functions that call one another, callees first.
std::vector<std::vector<FunctionId>> call_groups(const Program& program);

}  // namespace devsc
