// The diagnostics of files, settings and the choice of the root.
#pragma once

#include "compiler/support/diagnostic_kind.h"

// clang-format off
DEVSC_DIAGNOSTIC(CannotImport, Error, "cannot import `{}`: {}")
DEVSC_DIAGNOSTIC(ImportCycle, Error, "`{}` imports itself, directly or through other files")
DEVSC_DIAGNOSTIC(BadSetting, Error, "`{}` must be {}")
DEVSC_DIAGNOSTIC(SemanticsClash, Error, "this file is written for {} DEVS, but the model is {}; pass --semantics to use it anyway")
DEVSC_DIAGNOSTIC(LoadArguments, Error, "`load` takes its file's path as a string in quotes, and then perhaps `columns = ...` and `units = ...`")
DEVSC_DIAGNOSTIC(NoRoot, Error, "there is no model to run: none in this file is without type parameters and unused by the others")
DEVSC_DIAGNOSTIC(SeveralRoots, Usage, "this file has several models that could be the root: {}; pick one with --model")
DEVSC_DIAGNOSTIC(BadRoot, Usage, "--model: {}")
DEVSC_DIAGNOSTIC(BadSet, Usage, "{}: {}")
// clang-format on
