// An `extern fn` is an ordinary function whose body is one call of C.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

// For the function that is being defined, whose parameters are declared.
Node extern_body(Context& context, const Declaration& declared);

}  // namespace devsc::checking
