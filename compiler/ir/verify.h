// Checks that a program is well formed, so that a faulty pass is caught where it stands.
#pragma once

#include "compiler/ir/program.h"

namespace devsc {

enum class Stage { Checked, Lowered };

// It passes over code that cannot run, such as what the checker made only to find its errors.
// Throws std::logic_error, which names the function, the node and what is wrong.
void verify_ir(const Program& program, Stage stage);

}  // namespace devsc
