// The diagnostics of statements and their effects.
#pragma once

#include "compiler/support/diagnostic_kind.h"

// clang-format off
DEVSC_DIAGNOSTIC(ReadOnly, Error, "{} cannot be changed")
DEVSC_DIAGNOSTIC(UnusedValue, Error, "this does nothing; only a call may stand as a statement by itself")
DEVSC_DIAGNOSTIC(MissingReturn, Error, "`{}` can end without returning its `{}`")
DEVSC_DIAGNOSTIC(ForbiddenEffect, Error, "{} may not {}")
DEVSC_DIAGNOSTIC(LoopOverComponent, Error, "this is one component, not an array of them")
DEVSC_DIAGNOSTIC(JumpOutsideLoop, Error, "`break` and `continue` stand only inside a loop")
DEVSC_DIAGNOSTIC(EmitOutsideModel, Error, "`emit` stands only inside an atomic model")
DEVSC_DIAGNOSTIC(NoResult, Error, "`{}` has no result; a function declares one with `->`")
// clang-format on
