#include "compiler/lower/liveness.h"

#include <ranges>

namespace devsc::lowering {
namespace {

std::vector<StepId> successors(const Step& step) {
  switch (step.exit) {
    case Step::Exit::End: break;
    case Step::Exit::Jump:
    case Step::Exit::Suspend: return {step.next};
    case Step::Exit::Branch: return {step.other, step.next};
  }
  return {};
}

void skip_empty_steps(FlowGraph& graph) {
  const auto skip = [&](StepId& target) {
    // The count ends a loop that does nothing.
    for (std::size_t left = graph.steps.size(); left > 0; --left) {
      const Step& step = graph.steps[target];
      if (step.exit != Step::Exit::Jump || !step.statements.empty() || step.resumes) break;
      target = step.next;
    }
  };
  for (Step& step : graph.steps) {
    skip(step.next);
    skip(step.other);
  }
}

// Reverse postorder, with each resumption as a root of its own, so that a loop which waits has no edge that leads back.
std::vector<StepId> order_steps(const FlowGraph& graph) {
  std::vector<StepId> order;
  std::vector<StepId> roots{0};
  std::vector<bool> seen(graph.steps.size());
  const auto visit = [&](const auto& again, StepId id) -> void {
    if (seen[id]) return;
    seen[id] = true;
    const Step& step = graph.steps[id];
    for (const StepId next : successors(step)) {
      step.exit == Step::Exit::Suspend ? roots.push_back(next) : again(again, next);
    }
    order.push_back(id);
  };
  while (!roots.empty()) {
    const StepId root = roots.back();
    roots.pop_back();
    visit(visit, root);
  }
  std::ranges::reverse(order);
  return order;
}

// What a step reads before it sets it, and what it sets.
struct Usage {
  LocalSet read;
  LocalSet set;
};

Usage usage_of(const FlowGraph& graph, const Step& step, const std::vector<Test>& tests) {
  Usage usage;
  if (step.exit == Step::Exit::Branch) usage.read = locals_in(graph, step.condition.code);
  for (const Piece& statement : step.statements | std::views::reverse) {
    const Node& code = statement.code;
    const bool sets = code.op == Op::Assign && code[0].op == Op::Local;
    if (sets) {
      usage.set.insert(code[0].index);
      usage.read.erase(code[0].index);
    }
    usage.read.merge(locals_in(graph, sets ? code[1] : code));
  }
  if (!step.resumes) return usage;
  // They have been read from the frame for as long as the process waited.
  for (const std::uint32_t test : step.open_tests) usage.read.merge(locals_in(graph, tests[test].condition.code));
  return usage;
}

}  // namespace

LocalSet locals_in(const FlowGraph& graph, const Node& code) {
  LocalSet found;
  walk(code, [&](const Node& node) {
    if (node.op == Op::Local && graph.spanning.contains(node.index)) found.insert(node.index);
  });
  return found;
}

// The usual backward analysis: the sets only grow, and a step is looked at again when one after it has grown.
Liveness find_liveness(FlowGraph& graph, const std::vector<Test>& tests) {
  skip_empty_steps(graph);
  Liveness found{order_steps(graph), std::vector<LocalSet>(graph.steps.size())};
  std::vector<LocalSet> set(graph.steps.size());
  std::vector<std::vector<StepId>> predecessors(graph.steps.size());
  for (const StepId id : found.order) {
    Usage usage = usage_of(graph, graph.steps[id], tests);
    found.alive[id] = std::move(usage.read);
    set[id] = std::move(usage.set);
    for (const StepId next : successors(graph.steps[id])) predecessors[next].push_back(id);
  }
  for (std::vector<StepId> grown = found.order; !grown.empty();) {
    const StepId id = grown.back();
    grown.pop_back();
    for (const StepId before : predecessors[id]) {
      const std::size_t size = found.alive[before].size();
      for (const std::uint32_t local : found.alive[id]) {
        if (!set[before].contains(local)) found.alive[before].insert(local);
      }
      if (found.alive[before].size() > size) grown.push_back(before);
    }
  }
  return found;
}

}  // namespace devsc::lowering
