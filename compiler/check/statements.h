// Statements.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

// Lets `between` stand as this time, or as an arm of it if it is a `?:` or a `match`.
void allow_windows(Context& context, const Expr& time);
Node function_body(Context& context, const ast::Statement& written);
Node check_block(Context& context, const ast::Statement& written);
Node check_statement(Context& context, const ast::Statement& written);
Node check_loop(Context& context, const ast::Name& variable, const Expr& source, const std::function<Node()>& body);

}  // namespace devsc::checking
