// `match`, as a statement and as an expression: checks that it covers every case, and lowers it to comparisons.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

Node match_expression(Context& context, const Expr& expr, Type hint);
// One on a constant, whose arms `check` turns into statements.
Node match_choice(Context& context, const Expr& expr, const std::function<Node(const Expr&)>& check);
Node match_statement(Context& context, const ast::Statement& written);
// Once the effects of all functions are known.
void warn_of_drawing_patterns(Context& context);

}  // namespace devsc::checking
