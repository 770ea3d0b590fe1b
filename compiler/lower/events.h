// Gives a model in process form its `ta` and `output`, and has its processes run after `init` and each handler.
#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/diagnostics.h"

namespace devsc::lowering {

void lower_model(Program& program, ModelId model, Diagnostics& diagnostics);

}  // namespace devsc::lowering
