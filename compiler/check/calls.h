// Calls of functions and methods, struct values, and the instances of functions.
#pragma once

#include "compiler/check/arguments.h"

namespace devsc::checking {

const Declaration* find_method(const StructInstance& instance, const std::string& name);
// In a method, or in a lambda that calls one: the struct.
Node own_struct(Context& context, Location where);
Node finish_call(Context& context, FunctionId function, Arguments bound, std::optional<Node> self, Location where);
// The data of an enum's member.
Node construct_record(Context& context, const StructInstance& instance, const Expr& call);
Node check_call(Context& context, const Expr& expr, Type hint);
FunctionId function_instance(Context& context, const Surroundings& around, const Declaration& declared,
                             const std::vector<Type>& parameters, Location where);

}  // namespace devsc::checking
