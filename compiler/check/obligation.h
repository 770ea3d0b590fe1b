// What a function is allowed to do, which can be checked only once all code is there.
#pragma once

#include "compiler/ir/code.h"

namespace devsc {

// A member of a model, or a constant, with what it is allowed.
struct Obligation {
  FunctionId function;
  std::string description;
  std::uint32_t allowed = 0;
  std::uint32_t field_limit = UINT32_MAX;  // it may read only the fields before this one
};

}  // namespace devsc
