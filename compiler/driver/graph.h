// Draws a model in Graphviz's language.
#pragma once

#include "compiler/ir/closure.h"

namespace devsc {

// The hierarchy with its ports and couplings, or with `flat` the closure. A large array is drawn as one node.
std::string to_dot(const Closure& closure, bool flat);

}  // namespace devsc
