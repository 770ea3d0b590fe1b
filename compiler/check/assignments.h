// `let`, `var` and assignments.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

Node check_variable(Context& context, const ast::Statement& written);
Node check_assignment(Context& context, const ast::Statement& written);

}  // namespace devsc::checking
