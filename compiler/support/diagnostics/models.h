// The diagnostics of models, their ports and their structure.
#pragma once

#include "compiler/support/diagnostic_kind.h"

// clang-format off
DEVSC_DIAGNOSTIC(MissingHandler, Error, "the input `{0}` has no handler; add `external {0} {{ }}`")
DEVSC_DIAGNOSTIC(MixedHandlers, Error, "a model has either a handler for each port or one `external {{ }}`, not both")
DEVSC_DIAGNOSTIC(SignalValue, Error, "`{}` is a signal, and carries no value")
DEVSC_DIAGNOSTIC(MissingValue, Error, "`{0}` carries `{1}`; give it one, as in `{0}(value)`")
DEVSC_DIAGNOSTIC(WrongDirection, Error, "`{}` is {}")
DEVSC_DIAGNOSTIC(FeedThrough, Error, "an own input cannot be coupled straight to an own output; put a component between them")
DEVSC_DIAGNOSTIC(SelfCoupling, Error, "in classic DEVS `{}` cannot be coupled to itself; put a component between, or use `semantics parallel;`")
DEVSC_DIAGNOSTIC(DuplicateCoupling, Error, "`{}` is coupled to `{}` twice")
DEVSC_DIAGNOSTIC(BadSelect, Error, "{}")
DEVSC_DIAGNOSTIC(SilentRestart, Warning, "a path through this handler changes nothing, yet restarts the lifetime; write `keep;`, or `restart;` if that is meant")
DEVSC_DIAGNOSTIC(ElapsedCountedTwice, Warning, "`elapsed` is added here on a path that keeps, so the same time is added again at the next event")
DEVSC_DIAGNOSTIC(Uncoupled, Warning, "`{}` has ports, but nothing is coupled to it")
DEVSC_DIAGNOSTIC(ComponentInLoop, Error, "a component cannot stand inside a `for`; declare an array, as in `component desk[i in 0..n]`")
DEVSC_DIAGNOSTIC(ComponentNamedAny, Error, "a component cannot be called `any`, which `select any;` needs")
DEVSC_DIAGNOSTIC(PropertyNamedAsCheck, Error, "a property cannot be called `{}`, which is one of the checks of `verify`")
DEVSC_DIAGNOSTIC(MeanOfBoundedWindow, Error, "only `between(lo, inf)` takes a `mean`; a run draws from any other window evenly")
DEVSC_DIAGNOSTIC(LooksInside, Error, "only a `report`, `invariant` or `accepting` may look inside a component")
DEVSC_DIAGNOSTIC(ComponentsNotMade, Error, "components are not made yet when this is computed")
DEVSC_DIAGNOSTIC(LoopOverPorts, Error, "`{}` is an array of ports, which a `for` cannot go over")
DEVSC_DIAGNOSTIC(NotAModel, Error, "a component is made from an atomic or coupled model")
DEVSC_DIAGNOSTIC(IndexWithoutRange, Error, "an index goes over a range, as in `i in 0..n`")
DEVSC_DIAGNOSTIC(WindowInParallel, Error, "`between` is for classic DEVS only; draw the time with `uniform`")
DEVSC_DIAGNOSTIC(RestartsWork, Warning, "this handler can restart a lifetime that is under way, and so lose the time that has passed")
// clang-format on
