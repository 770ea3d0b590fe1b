// A pattern stands for elements whose arguments are known only during the run.
#pragma once

#include "compiler/ir/program.h"

namespace devsc {

// A copy of code that makes components, in which every argument that is not `const` is blank, and is not worked out.
Function with_only_constants(const Program& program, Function making);

}  // namespace devsc
