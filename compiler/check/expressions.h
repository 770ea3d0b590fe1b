// Literals, names, operators and indexing.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

// Makes a function that returns one expression; sets `type` if it is null.
FunctionId define_value(Context& context, const Surroundings& around, const ast::Name& name, const Expr& value,
                        Type& type, const std::function<void()>& prepare = {});
Node check_value(Context& context, const Expr& expr, Type hint = nullptr);
Node check_expression(Context& context, const Expr& expr, Type hint);
const PrimitiveInfo& choose_overload(Context& context, const std::string& spelling, std::vector<Node>& operands,
                                     Type hint, Location where);
// A comprehension, whose elements go into a result that `start` and `add` make.
Node check_comprehension(Context& context, const Expr& comprehension, Type element_hint,
                         const std::function<Node(Type element)>& start,
                         const std::function<Node(Node result, Node element)>& add);

}  // namespace devsc::checking
