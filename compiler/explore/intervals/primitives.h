// What a primitive can give, and how it can fail, when its operands lie in intervals.
#pragma once

#include <span>

#include "compiler/explore/intervals/interval.h"
#include "compiler/ir/primitive.h"

namespace devsc::explore {

// A divisor of 0, a shift's count and a draw's impossible argument are not told: a slice keeps what decides those.
struct PrimitiveEstimate {
  Interval result;
  bool overflows = false;  // other than by reaching the end of time
  bool meets_infinity = false;
  bool meets_nan = false;
};

PrimitiveEstimate estimate_primitive(Primitive primitive, std::span<const Interval> operands);

}  // namespace devsc::explore
