// The diagnostics of code that runs while compiling.
#pragma once

#include "compiler/support/diagnostic_kind.h"

// clang-format off
DEVSC_DIAGNOSTIC(Warned, Warning, "{}")
// clang-format on
