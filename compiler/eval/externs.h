// Calls a function of C that has been loaded, through libffi.
#pragma once

#include <span>

#include "compiler/ir/program.h"

namespace devsc {

// An enum comes back as an int, which nothing has checked.
Value call_c(const Extern& function, std::span<const Value> arguments);

}  // namespace devsc
