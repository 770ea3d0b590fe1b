// The methods and operators of lists, maps and strings.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

Node list_method(Context& context, Node list, const Expr& expr);
Node map_method(Context& context, Node map, const Expr& expr);
Node string_method(Context& context, Node string, const Expr& expr);
Node check_slice(Context& context, const Expr& expr, Type hint);

}  // namespace devsc::checking
