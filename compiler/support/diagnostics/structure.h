// The diagnostics of addresses, interchangeable components and dynamic arrays.
#pragma once

#include "compiler/support/diagnostic_kind.h"

// clang-format off
DEVSC_DIAGNOSTIC(ConstantHidesMessage, Warning, "in this index `{0}` is the constant, not the message; give the message another name")
DEVSC_DIAGNOSTIC(ElementLacksPort, Error, "an addressed coupling needs its port in every element, but `{}`, a `{}`, has no input `{}` like that of `{}`")
DEVSC_DIAGNOSTIC(NamesakesDiffer, Error, "the arms must give `{}` the same number of indices")
DEVSC_DIAGNOSTIC(ModelAsValue, Error, "`{}` is a model, not a value; it can make a component, or be passed to a `const` parameter of type `model`")
DEVSC_DIAGNOSTIC(ModelExpected, Error, "this parameter takes the name of a model")
DEVSC_DIAGNOSTIC(ModelAsType, Error, "only a `const` parameter of a model can have the type `model`")
DEVSC_DIAGNOSTIC(BadDynamicArray, Error, "a dynamic array {}")
DEVSC_DIAGNOSTIC(NotDynamic, Error, "{} needs a dynamic array; declare it as `dynamic component {}[i in 0..n] = ...`")
DEVSC_DIAGNOSTIC(SharedArgument, Error, "all elements of a dynamic array share the argument for `{}`, so it cannot {}")
DEVSC_DIAGNOSTIC(UnnamedNewArgument, Error, "the arguments of `new` are given by name")
DEVSC_DIAGNOSTIC(NamesElement, Error, "{} cannot name one element of the dynamic array `{}`")
// clang-format on
