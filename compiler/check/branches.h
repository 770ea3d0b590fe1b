// `if` and `while`.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

Node check_if(Context& context, const ast::Statement& written);
Node check_while(Context& context, const ast::Statement& written);
Node check_branches(Context& context, const std::vector<Expr>& conditions, std::size_t count, Location where,
                    const std::function<Node(std::size_t)>& branch);

}  // namespace devsc::checking
