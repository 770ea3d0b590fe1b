// Finds the root model, and gives it the command line's arguments.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

std::optional<NamedModel> find_root(Context& context);
void check_root(Context& context, const NamedModel& model);

}  // namespace devsc::checking
