// The values of number literals.
#pragma once

#include "compiler/ir/code.h"
#include "compiler/support/diagnostics.h"
#include "compiler/syntax/ast.h"

namespace devsc {

// An int, real or time Literal; nothing if it has reported an error. The sign is given because -2^63 fits an int and
// 2^63 does not.
std::optional<Node> number_literal(const ast::Expr& number, bool negative, Int decimals, Diagnostics& diagnostics);

}  // namespace devsc
