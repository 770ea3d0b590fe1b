// Statements.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

Node function_body(Context& context, const ast::Statement& written);
Node check_block(Context& context, const ast::Statement& written);
Node check_statement(Context& context, const ast::Statement& written);
Node check_loop(Context& context, const ast::Name& variable, const Expr& source, const std::function<Node()>& body);

}  // namespace devsc::checking
