// The built-ins that are written in stdlib/_builtin.devs, which is read only when one is looked for.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

// Both give nothing if the prelude has no such name. A method is a function whose first parameter is `self`.
std::optional<Node> call_prelude_function(Context& context, const std::string& name, const Expr& call);
std::optional<Node> call_prelude_method(Context& context, const std::string& name, Node self, const Expr& call);
bool is_prelude_method(Context& context, const Surroundings& around, const Declaration& declared);
std::vector<std::string> prelude_methods(Context& context, Type type);

// A method that stands for an operator, with its arguments checked already, `self` first.
Node apply_prelude_method(Context& context, const std::string& name, std::vector<Node> arguments, Location where);

}  // namespace devsc::checking
