// The diagnostics of any stage.
#pragma once

#include "compiler/support/diagnostic_kind.h"

// clang-format off
DEVSC_DIAGNOSTIC(CannotLoad, Error, "cannot load this data:\n{}")
DEVSC_DIAGNOSTIC(Circular, Error, "`{}` depends on itself")
DEVSC_DIAGNOSTIC(TooLarge, Error, "{}")
DEVSC_DIAGNOSTIC(Evaluation, Error, "{}")
// clang-format on
