// Removes the hierarchy: follows every coupling to its end, and turns Select's lists into one order.
#pragma once

#include "compiler/ir/closure.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/limits.h"

namespace devsc {

// Throws CompileFailure if there are too many routes.
Closure flatten(const Network& network, bool traced, Diagnostics& diagnostics, const limits::Adjustable& budget = {});

}  // namespace devsc
