// The diagnostics of statements and their effects.
#pragma once

#include "compiler/support/diagnostic_kind.h"

// clang-format off
DEVSC_DIAGNOSTIC(ReadOnly, Error, "{} cannot be changed")
DEVSC_DIAGNOSTIC(UnusedValue, Error, "this does nothing; only a call may stand as a statement by itself")
DEVSC_DIAGNOSTIC(MissingReturn, Error, "`{}` can end without returning its `{}`")
DEVSC_DIAGNOSTIC(ForbiddenEffect, Error, "{} may not {}")
// clang-format on
