// A coupled model's structure becomes two functions: one makes the components, and one wires them and sets Select.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

void check_making(Context& context, ModelInstance& model);
void check_wiring(Context& context, ModelInstance& model);
Node constant_expression(Context& context, const Expr& expr, Type type, const std::string& what);
// Those of a branch of an `if`, or of a `for`.
void declare_constants(Context& context, const Declaration& group, std::vector<Node>& statements);
std::uint32_t find_child(Context& context, const ast::Name& name);

}  // namespace devsc::checking
