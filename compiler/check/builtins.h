// The built-in functions and values.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

void require_arguments(Context& context, const Expr& call, const std::string& name, std::size_t count);
std::optional<Node> call_builtin(Context& context, const Expr& expr, Type hint);
std::optional<Node> builtin_value(const ast::Name& name);

}  // namespace devsc::checking
