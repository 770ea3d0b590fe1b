// A drawn time is rounded to whole ticks, which distorts a distribution that is only a few ticks wide.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

// If `call` is a primitive that draws a time, makes it warn in that case. It draws the same numbers as before.
Node warn_if_coarse(Context& context, Node call);

}  // namespace devsc::checking
