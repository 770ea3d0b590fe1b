// The diagnostics of types, expressions and calls.
#pragma once

#include "compiler/support/diagnostic_kind.h"

// clang-format off
DEVSC_DIAGNOSTIC(NotCapturable, Error, "a `fn(...) =>` or a method's default cannot use `{}`: only constants, and a model's parameters, `let`s and structural indices")
DEVSC_DIAGNOSTIC(TypeMismatch, Error, "expected `{}`, but this is `{}`")
DEVSC_DIAGNOSTIC(NoValue, Error, "this gives no value")
DEVSC_DIAGNOSTIC(CannotInfer, Error, "cannot tell {} here; write the type where the value is declared")
DEVSC_DIAGNOSTIC(BadOperands, Error, "`{}` does not work on {}")
DEVSC_DIAGNOSTIC(NotOrdered, Error, "`{}` has no order; only numbers, times, strings, `bool`, enums and structs of these do")
DEVSC_DIAGNOSTIC(TypeArguments, Error, "`{}` takes {}, not {}")
DEVSC_DIAGNOSTIC(TypeTooDeep, Error, "type arguments or generic instances are nested too deeply: the limit is 64 levels")
DEVSC_DIAGNOSTIC(FunctionExpected, Error, "this parameter takes a function of {}: a top-level function's name, or `fn(...) => ...`")
DEVSC_DIAGNOSTIC(ArgumentCount, Error, "`{}` takes {}, not {}")
DEVSC_DIAGNOSTIC(ArgumentOrder, Error, "an argument by position cannot follow one by name")
DEVSC_DIAGNOSTIC(ArgumentTwice, Error, "`{}` is given twice")
DEVSC_DIAGNOSTIC(MissingArgument, Error, "`{}` needs a value for `{}`")
DEVSC_DIAGNOSTIC(IndexCount, Error, "`{}` takes {}, not {}")
DEVSC_DIAGNOSTIC(MatchNotExhaustive, Error, "this `match` does not cover {}")
DEVSC_DIAGNOSTIC(UnreachablePattern, Error, "an earlier pattern already covers this case")
DEVSC_DIAGNOSTIC(NotConstant, Error, "{} must be known at compile time, but `{}` is not")
// clang-format on
