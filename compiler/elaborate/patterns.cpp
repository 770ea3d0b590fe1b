#include "compiler/elaborate/patterns.h"

#include <set>

#include "compiler/ir/wire.h"

namespace devsc {
namespace {

void blank_out(Node& node) {
  node = {.op = Op::Literal, .type = node.type, .where = node.where, .value = blank(node.type)};
}

// Backwards, so that every use of a local is met before its declaration.
void prune(const Program& program, Node& statement, std::set<std::uint32_t>& needed) {
  if (statement.op == Op::Make) {
    const Model& model = program[statement.model];
    for (std::uint32_t parameter = 0; parameter < model.parameter_count; ++parameter) {
      if (!model.fields[parameter].is_const) blank_out(statement.operands[parameter]);
    }
  }
  if (statement.op == Op::Declare && !needed.contains(statement.index)) blank_out(statement.operands[0]);
  for (auto operand = statement.operands.rbegin(); operand != statement.operands.rend(); ++operand) {
    if (operand->type == nullptr) {
      prune(program, *operand, needed);
      continue;
    }
    walk(*operand, [&](const Node& part) {
      if (part.op == Op::Local) needed.insert(part.index);
    });
  }
}

}  // namespace

Function with_only_constants(const Program& program, Function making) {
  std::set<std::uint32_t> needed;
  prune(program, making.body, needed);
  return making;
}

}  // namespace devsc
