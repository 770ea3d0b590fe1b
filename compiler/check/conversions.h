// Implicit conversions, and the common type of several expressions.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

bool is_open(const Node& node);
bool needs_hint(const Expr& expr);
bool converts(const Node& node, Type type);
Node convert(Context& context, Node node, Type type);
[[noreturn]] void fail_mismatch(Context& context, const Node& node, Type type);
Node expect(Context& context, const Expr& expr, Type type);
std::vector<Node> unify(Context& context, const std::vector<const Expr*>& exprs, Type hint);
void require_constant(Context& context, const Node& node, const std::string& what);

}  // namespace devsc::checking
