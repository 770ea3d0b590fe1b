// Where a value comes from, so that what is known of it does not depend on how the model spells it.
#pragma once

#include <functional>

#include "compiler/codegen/plan/facts.h"

namespace devsc {

// Visits expressions of which one gives `node`, in the function `in`, its value. It looks through `?:`, `match`, locals
// that never change, and calls.
void for_each_origin(const Program& program, const Function& in, const Node& node,
                     const std::function<void(const Node&)>& visit);
// Likewise for the result of a function.
void for_each_origin(const Program& program, const Function& function, const std::function<void(const Node&)>& visit);

enum class Constancy {
  Constant,  // in every component of the model, and in every run
  Shared,    // a run may set it, but for all the components alike
  Free,
};

Constancy constancy_of(const Program& program, const Facts& facts, ModelId model, const Node& node);

// Nothing if it is not constant, or fails: that error is the run's, if it gets there.
std::optional<Value> known_value(const Network& network, const Facts& facts, ModelId model, const Node& node);

}  // namespace devsc
