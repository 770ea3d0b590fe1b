// Models as arguments. Each is a value of an empty struct of its own, so whatever takes one is checked once for each.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

// `around` is that of the parameter's model.
bool takes_model(Context& context, const Surroundings& around, const ast::Parameter& parameter);
// A parameter that stands for a model, or a model of the file.
NamedModel find_model(Context& context, const ast::Type& written);
Node model_argument(Context& context, const Expr& given);

}  // namespace devsc::checking
