// Writes each `defer` out at every way out of its block, in code that does not wait.
#pragma once

#include "compiler/ir/code.h"

namespace devsc::lowering {

// `code` is the body of `function`, or a part of it that no jump leaves.
void lower_defers(Function& function, Node& code);

}  // namespace devsc::lowering
