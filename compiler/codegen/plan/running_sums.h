// Finds the loops of invariants that add up a term for each component of a long array (runtime/kernel/running_sum.h).
#pragma once

#include "compiler/codegen/plan/facts.h"

namespace devsc {

struct SumOverArray {
  const Node* loop;     // a ForRange, each of whose terms depends on one element alone
  const Node* element;  // a Child or ChildAt in it
  std::uint32_t total;  // the local, which is 0 before the loop; or an empty list, for an Extreme
  const Node* extreme;  // if it is the operand of one
};

std::vector<SumOverArray> find_running_sums(const Program& program, const Facts& facts, ModelId id);

}  // namespace devsc
