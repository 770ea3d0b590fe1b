// Processes as they are written: their declarations, `start`, waits, `try` and `defer`.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

FunctionId check_process(Context& context, ModelInstance& model, const Declaration& declared);
Node check_start(Context& context, const Expr& expr);
Node check_wait(Context& context, const Statement& written);
Node check_wait_until(Context& context, const Statement& written);
Node check_try(Context& context, const Statement& written);
Node check_defer(Context& context, const Statement& written);

}  // namespace devsc::checking
