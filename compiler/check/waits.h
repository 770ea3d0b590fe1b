// The rules for code that waits, which need to know what each function does.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

// Conditions are pure; no lambda, `defer` or recursive function waits; a method waits on a variable, and not on a copy.
void check_waits(Context& context);

}  // namespace devsc::checking
