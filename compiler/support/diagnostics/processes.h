// The diagnostics of processes, waits and tasks.
#pragma once

#include "compiler/support/diagnostic_kind.h"

// clang-format off
DEVSC_DIAGNOSTIC(TwoForms, Error, "a model that has a process cannot have `{}`")
DEVSC_DIAGNOSTIC(EmitBesideTa, Error, "in a model that has `{}`, only `output` may `emit`")
DEVSC_DIAGNOSTIC(NoLifetime, Error, "a model in process form has no lifetime, so it cannot {}")
DEVSC_DIAGNOSTIC(StartOutsideModel, Error, "`start` stands only inside the atomic model that declares the process")
DEVSC_DIAGNOSTIC(NotAProcess, Error, "`{}` is not a process, so it cannot be started")
DEVSC_DIAGNOSTIC(ProcessTakesFunction, Error, "a process cannot take a function; make it a parameter of the model")
DEVSC_DIAGNOSTIC(CannotWait, Error, "{} may not wait")
DEVSC_DIAGNOSTIC(RecursiveWait, Error, "`{}` waits, so it may not call itself, directly or through others")
DEVSC_DIAGNOSTIC(WaitOnValue, Error, "`{}` waits, so it must be called on a variable, or a part of one")
DEVSC_DIAGNOSTIC(WaitOnCopy, Error, "`{}` would wait on `{}`, which is a copy that no other process sees")
DEVSC_DIAGNOSTIC(ImpureCondition, Error, "a condition that is waited for may not {}")
DEVSC_DIAGNOSTIC(JumpOutOfDefer, Error, "`{}` cannot leave a `defer`")
DEVSC_DIAGNOSTIC(TaskLeavesComponent, Error, "a `task` stays in its component, so {} cannot hold one")
DEVSC_DIAGNOSTIC(TaskAsText, Error, "`str` cannot write `{}`, because a task has no text")
// clang-format on
