// Gives meaning to the values that a search does not know as numbers: times that come from the clock, and serial
// numbers. Whatever reads one as a number goes through settle(), so no code can mistake it for one.
#pragma once

#include <optional>
#include <span>

#include "compiler/ir/code.h"

namespace devsc {

// Any of these may throw to abandon the evaluation.
class Symbols {
 public:
  // Those of the search that is evaluating code on this thread.
  static inline thread_local Symbols* in_use = nullptr;

  virtual ~Symbols() = default;

  virtual Word settle(const Value& symbol) = 0;
  // For these two, at least one side is a symbol.
  virtual std::strong_ordering order(const Value& left, const Value& right) = 0;
  virtual bool compare(Comparison comparison, const Value& left, const Value& right) = 0;
  // The node's primitive, or a reading of time, or a `between`. None leaves it to the evaluator.
  virtual std::optional<Value> evaluate(const Node& node, std::span<const Value> operands) = 0;

  // The latest operation that may have read a symbol.
  const Node* at = nullptr;
};

}  // namespace devsc
