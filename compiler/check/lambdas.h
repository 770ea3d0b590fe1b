// Functions as arguments. Each becomes a struct of what it captures, whose type says which code to call, so whatever
// takes one is compiled once for each.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

const Callable* callable_of(Context& context, Type type);
void collect_names(const Expr& expr, std::map<std::string, Location>& names);
std::vector<Type> parameter_types(Context& context, const Surroundings& around, const Declaration& declared);
Node function_argument(Context& context, const Expr& given, const std::vector<Type>& parameters,
                       std::optional<Type> result);
Node check_lambda(Context& context, const Expr& expr, const std::vector<Type>& parameters, std::optional<Type> result);
Node call_callable(Context& context, Node function, const Expr& expr);

}  // namespace devsc::checking
