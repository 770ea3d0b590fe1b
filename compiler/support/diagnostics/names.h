// The diagnostics of names.
#pragma once

#include "compiler/support/diagnostic_kind.h"

// clang-format off
DEVSC_DIAGNOSTIC(UnknownName, Error, "there is no {} named `{}`")
DEVSC_DIAGNOSTIC(PrivateName, Error, "`{}` is private to its file, because it begins with `_`")
DEVSC_DIAGNOSTIC(AmbiguousName, Error, "`{}` is offered by two imports; import one of them with `as`")
DEVSC_DIAGNOSTIC(Duplicate, Error, "`{}` is declared twice")
DEVSC_DIAGNOSTIC(Hides, Error, "`{}` would hide the {} of that name; choose another name")
DEVSC_DIAGNOSTIC(NoSuchMember, Error, "`{}` has no {} named `{}`")
DEVSC_DIAGNOSTIC(UsedBeforeItsTurn, Error, "`{}` has no value yet when this is computed")
DEVSC_DIAGNOSTIC(ComponentAsValue, Error, "`{}` is a component, not a value")
DEVSC_DIAGNOSTIC(WrongKind, Error, "`{}` is {}")
DEVSC_DIAGNOSTIC(ReadsReport, Error, "`{}` is a report, which only another report may read")
// clang-format on
