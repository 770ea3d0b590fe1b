// The diagnostics of functions that are written in C.
#pragma once

#include "compiler/support/diagnostic_kind.h"

// clang-format off
DEVSC_DIAGNOSTIC(BadExtern, Error, "an `extern` function {}")
DEVSC_DIAGNOSTIC(CalledWhileCompiling, Error, "this calls C for a constant or for a network's structure, but no C is called while compiling")
DEVSC_DIAGNOSTIC(MissingSymbol, Error, "no function `{}` is in the C library, nor in anything that --link names")
DEVSC_DIAGNOSTIC(WrongSignature, Error, "the C library's `{}` takes or gives other types")
// clang-format on
