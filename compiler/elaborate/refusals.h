// The errors that the checker has left open, since they depend on what model a component is of.
#pragma once

#include "compiler/eval/evaluator.h"

namespace devsc {

class Refusals {
 public:
  Refusals(const Network& network, Evaluator& evaluator, Diagnostics& diagnostics);

  // Throws CompileFailure if the component is of the model that this Refuse names.
  void apply(const Node& refusal, InstanceId component) const;
  // Applies those in the reports, invariants and lambdas of a component that is complete, to all that each may meet.
  void survey(InstanceId reader);

 private:
  void visit(const Node& node);
  void visit_branches(const Node& node);
  bool is_constant(const Node& tree) const;
  std::optional<Value> constant_value(const Node& node);
  std::vector<InstanceId> candidates(const Node& component);
  std::span<const InstanceId> elements_named(const Node& child, InstanceId parent);

  const Network& network_;
  const Program& program_;
  Evaluator& evaluator_;
  Diagnostics& diagnostics_;
  std::multimap<ModelId, const Function*> readers_;

  InstanceId reader_;
  Function probe_;  // declares the locals so far that are constant
};

// Once they have all been applied.
void remove_refusals(Program& program);

}  // namespace devsc
