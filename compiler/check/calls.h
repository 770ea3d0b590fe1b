// Calls of functions and methods, struct values, and the instances of functions.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

const Declaration* find_method(const StructInstance& instance, const std::string& name);
Node check_call(Context& context, const Expr& expr, Type hint);
FunctionId function_instance(Context& context, const Surroundings& around, const Declaration& declared,
                             const std::vector<Type>& parameters, Location where);

}  // namespace devsc::checking
