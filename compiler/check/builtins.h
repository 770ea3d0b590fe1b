// The built-in functions, and the methods of lists and maps.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

void require_arguments(Context& context, const Expr& call, const std::string& name, std::size_t count);
std::optional<Node> call_builtin(Context& context, const Expr& expr, Type hint);
Node list_method(Context& context, Node list, const Expr& expr);
Node map_method(Context& context, Node map, const Expr& expr);
std::optional<Node> builtin_value(const ast::Name& name);

}  // namespace devsc::checking
