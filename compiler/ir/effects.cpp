#include "compiler/ir/effects.h"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

namespace devsc {
namespace {

std::uint32_t service_effects(Service service) {
  switch (service) {
    case Service::Turn:
    case Service::Waits:
    case Service::Ends:
    case Service::Holding: break;
    case Service::Window: return OpensWindow;
    case Service::StreamFamily:
    case Service::NewStream:
    case Service::GetStream:
    case Service::SetStream: return Draws;
    case Service::RunIsOver: return ReadsNow;
  }
  return 0;
}

bool widen(const Program& program, Function& function) {
  const std::uint32_t before = function.effects;
  walk(function.body, [&](const Node& node) {
    function.effects |= effects_of(program, function, node);
    if (node.op == Op::Call && &program[node.callee()] == &function) function.recursive = true;
  });
  return before != function.effects;
}

void mark_nodes(const Program& program, Node& node) {
  const std::uint32_t effects = node.op == Op::Call ? program[node.callee()].effects : info(node.op).effects;
  node.writes = program.changes_place(node) || (effects & (WritesState | Waits)) != 0;
  node.waits = (effects & Waits) != 0;
  for (Node& operand : node.operands) {
    mark_nodes(program, operand);
    node.writes = node.writes || operand.writes;
    node.waits = node.waits || operand.waits;
  }
}

}  // namespace

std::vector<std::vector<FunctionId>> call_groups(const Program& program) {
  const std::size_t count = program.functions.size();
  boost::adjacency_list<> calls(count);
  for (std::size_t caller = 0; caller < count; ++caller) {
    walk(program.functions[caller].body, [&](const Node& node) {
      if (node.op == Op::Call) boost::add_edge(caller, node.index, calls);
    });
  }
  std::vector<std::size_t> group_of(count);
  std::vector<std::vector<FunctionId>> groups(boost::strong_components(calls, group_of.data()));
  for (std::size_t function = 0; function < count; ++function) groups[group_of[function]].emplace_back(function);
  return groups;
}

std::uint32_t effects_of(const Program& program, const Function& function, const Node& node) {
  std::uint32_t effects = info(node.op).effects;
  if (node.op == Op::Call) effects |= program[node.callee()].effects & ~WritesSelf;
  if (node.op == Op::Primitive && info(node.primitive()).source != PrimitiveInfo::Pure) effects |= Draws;
  if (node.op == Op::Extern && program.externs[node.index].is_impure) effects |= Impure | WritesState;
  if (node.op == Op::Service) effects |= service_effects(node.service());
  if (!program.changes_place(node)) return effects;
  const Node& root = root_of(node[0]);
  if (root.op == Op::Field && function.owner && root.index >= program[function.owner].first_state)
    effects |= WritesState;
  if (root.op == Op::Local && root.index == 0 && function.is_method) effects |= WritesSelf;
  return effects;
}

// Callees go first, so that only functions that call one another need another look.
void infer_effects(Program& program) {
  for (const std::vector<FunctionId>& group : call_groups(program)) {
    for (const FunctionId id : group) {
      // A method that once changed its struct still takes it as a place, whatever a pass has removed from it.
      program[id].effects &= WritesSelf;
      program[id].recursive = group.size() > 1;
    }
    for (bool changed = true; changed;) {
      changed = false;
      for (const FunctionId id : group) changed = (widen(program, program[id]) && program[id].recursive) || changed;
    }
  }
  for (Function& function : program.functions) mark_nodes(program, function.body);
}

}  // namespace devsc
