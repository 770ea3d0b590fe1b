// Evaluates the constants, and makes every component from the root down.
#pragma once

#include "compiler/ir/network.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/limits.h"

namespace devsc {

// What becomes of a `let` that takes long. Compiled code finds it when the run starts; other engines need it here.
enum class LongLets { LeaveToRun, Evaluate };

// What the network's dynamic arrays hold. Both are checked, whichever is asked for.
enum class DynamicArrays { Patterns, FirstElements };

// Gives the program's constants their values. The network is empty if the program has no root.
// Throws CompileFailure.
Network elaborate(Program& program, Diagnostics& diagnostics, LongLets long_lets = LongLets::LeaveToRun,
                  const limits::Adjustable& budget = {}, DynamicArrays wanted = DynamicArrays::Patterns);

}  // namespace devsc
