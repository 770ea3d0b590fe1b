// Functions as arguments. Each becomes a struct of what it captures, whose type says which code to call, so whatever
// takes one is compiled once for each.
#pragma once

#include "compiler/check/captures.h"

namespace devsc::checking {

const Callable* callable_of(Context& context, Type type);
std::vector<Type> parameter_types(Context& context, const Surroundings& around, const Declaration& declared);
Node function_argument(Context& context, const Expr& given, const std::vector<Type>& parameters,
                       std::optional<Type> result, Receiver receiver);
Node call_callable(Context& context, Node function, const Expr& expr);

}  // namespace devsc::checking
