// The `at` that the shared primitives (runtime/kernel/primitives.h) take, as the evaluator provides it.
#pragma once

#include "compiler/eval/evaluator.h"

namespace devsc {

struct Evaluator::Site {
  Evaluator& evaluator;
  const Node& node;

  [[noreturn]] void fail(devs::Fault fault, Word first = 0, Word second = 0) const {
    evaluator.fail(node, fault, first, second);
  }
  bool in_process_form() const { return evaluator.network_.model_of(evaluator.instance_).process_form; }
  Word bits() const { return evaluator.world_.chance_bits(evaluator.instance_, node); }
  Int choose(Int lo, Int hi) const { return evaluator.world_.choose(evaluator.instance_, lo, hi, node); }
};

}  // namespace devsc
