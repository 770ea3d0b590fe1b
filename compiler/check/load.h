// `load`: data that is read while compiling.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

Node check_load(Context& context, const Expr& expr, Type hint);

}  // namespace devsc::checking
