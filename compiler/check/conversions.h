// Implicit conversions, and the common type of several expressions.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

bool is_open(const Node& node);
bool needs_hint(Context& context, const Expr& expr);
bool converts(const Node& node, Type type);
Node convert(Context& context, Node node, Type type);
[[noreturn]] void fail_mismatch(Context& context, const Node& node, Type type);
Node expect(Context& context, const Expr& expr, Type type);
// Converts all to the first of `candidates` that suits them, and gives that.
Type convert_to_common(Context& context, std::vector<Node>& nodes, std::vector<Type> candidates);
// Checks expressions that must have one type; `check`, if given, checks each.
using CheckOne = std::function<Node(std::size_t at, Type hint)>;
std::vector<Node> unify(Context& context, const std::vector<const Expr*>& exprs, Type hint, const CheckOne& check = {});
void require_constant(Context& context, const Node& node, const std::string& what);

}  // namespace devsc::checking
