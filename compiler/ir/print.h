// What `devsc dump` shows of the typed program and of the closure.
#pragma once

#include <ostream>

#include "compiler/ir/closure.h"

namespace devsc {

void print(const Program& program, std::ostream& out);
void print(const Closure& closure, std::ostream& out);

}  // namespace devsc
