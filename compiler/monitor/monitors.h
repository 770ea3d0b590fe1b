// Properties in a run. Each becomes an invariant that always holds, and only looks at the conditions. Those of the root
// note what they see in state of their own, from which a report is made. So no engine knows of properties.
#pragma once

#include "compiler/ir/program.h"

namespace devsc {

// Takes a program that is checked, and not yet elaborated. Afterwards no model has properties.
void add_monitors(Program& program);

}  // namespace devsc
