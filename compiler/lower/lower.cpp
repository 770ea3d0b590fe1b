#include "compiler/lower/lower.h"

#include <algorithm>

#include "compiler/ir/effects.h"
#include "compiler/lower/defers.h"
#include "compiler/lower/events.h"
#include "compiler/lower/nodes.h"

namespace devsc {
namespace {

using namespace lowering;

bool needs_lowering(const Program& program) {
  bool found = std::ranges::any_of(program.models, &Model::process_form);
  for (const Function& function : program.functions)
    walk(function.body, [&](const Node& node) { found = found || has_trait(node.op, trait::Lowered); });
  return found;
}

// Each model in process form has its own copies, so the code that is left runs where there is only the zero task.
void remove_tasks(Node& node) {
  for (Node& operand : node.operands) remove_tasks(operand);
  if (!has_trait(node.op, trait::Lowered)) return;
  std::vector<Node> statements = std::move(node.operands);
  if (node.type != nullptr) statements.push_back(node.op == Op::Done ? truth(true) : blank_of(node.type));
  node = block(std::move(statements), node.type);
}

}  // namespace

bool lower(Program& program, Diagnostics& diagnostics) {
  if (!needs_lowering(program)) return false;
  std::vector<FunctionId> inlined;
  for (std::size_t index = 0; index < program.functions.size(); ++index) {
    Function& function = program.functions[index];
    if (function.has(Waits)) {
      inlined.emplace_back(index);
    } else {
      lower_defers(function, function.body);
    }
  }
  for (std::size_t index = 0; index < program.models.size(); ++index) {
    if (program.models[index].process_form) lower_model(program, ModelId(index), diagnostics);
  }
  for (const Model& model : program.models) {
    for (const FunctionId process : model.processes) std::erase(inlined, process);
  }
  for (const FunctionId id : inlined) {
    program[id].body = block({});
    program[id].result = nullptr;
  }
  for (Function& function : program.functions) remove_tasks(function.body);
  infer_effects(program);
  return true;
}

}  // namespace devsc
