// The diagnostics of text and syntax.
#pragma once

#include "compiler/support/diagnostic_kind.h"

// clang-format off
DEVSC_DIAGNOSTIC(NotUtf8, Error, "this line is not UTF-8 text; save the file as UTF-8")
DEVSC_DIAGNOSTIC(StrayCharacter, Error, "the character {} cannot stand outside a string or a comment")
DEVSC_DIAGNOSTIC(Unclosed, Error, "this {} is never closed; it needs a `{}`")
DEVSC_DIAGNOSTIC(UnknownEscape, Error, "unknown escape in this string; the escapes are \\n, \\t, \\\" and \\\\")
DEVSC_DIAGNOSTIC(Expected, Error, "expected {}, but found {}")
DEVSC_DIAGNOSTIC(ReservedWord, Error, "`{}` is a reserved word, and cannot be a name")
DEVSC_DIAGNOSTIC(SplitOperator, Error, "write `{}` without a space in it")
DEVSC_DIAGNOSTIC(ChainedComparison, Error, "comparisons do not chain; write `a < b && b < c`")
DEVSC_DIAGNOSTIC(LooseFallback, Warning, "`??` binds more loosely than the `{}` beside it")
DEVSC_DIAGNOSTIC(OptionalOfOptional, Error, "`{}` would be an optional of an optional, whose two kinds of `none` could not be told apart")
DEVSC_DIAGNOSTIC(NestedTooDeeply, Error, "this is nested too deeply: the limit is 1,000 levels, a chain of operators included")
DEVSC_DIAGNOSTIC(BadNumber, Error, "`{}` is not a number")
DEVSC_DIAGNOSTIC(NumberOutOfRange, Error, "`{}` is outside the range of `{}`")
DEVSC_DIAGNOSTIC(FractionOfTick, Error, "`{}` is not a whole number of ticks of {}")
// clang-format on
