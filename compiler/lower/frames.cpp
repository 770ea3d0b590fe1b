#include "compiler/lower/frames.h"

namespace devsc::lowering {
namespace {

// How many cells there are of each type, in the order in which the types were met, which is the same in every run.
class CellCounts {
 public:
  Cell take(Type type) { return {type, of(type)++}; }

  void widen_to(const CellCounts& other) {
    for (const auto& [type, count] : other.counts_) of(type) = std::max(of(type), count);
  }

  Type frame_type(TypeTable& types, std::map<Type, std::uint32_t>& first_cells) {
    std::ranges::stable_sort(counts_, std::greater(), [](const auto& each) { return each.first->alignment; });
    std::vector<std::pair<std::string, Type>> fields;
    for (const auto& [type, count] : counts_) {
      first_cells[type] = fields.size();
      for (std::uint32_t made = 0; made < count; ++made)
        fields.emplace_back("cell" + std::to_string(fields.size()), type);
    }
    return types.add_struct("Frame", fields);
  }

 private:
  std::uint32_t& of(Type type) {
    const auto known = std::ranges::find(counts_, type, &std::pair<Type, std::uint32_t>::first);
    return known != counts_.end() ? known->second : counts_.emplace_back(type, 0).second;
  }

  std::vector<std::pair<Type, std::uint32_t>> counts_;
};

CellCounts assign_cells(Story& story, const std::vector<Test>& tests, ProcessPlan& plan) {
  const FlowGraph& graph = plan.graph;
  const Reach reach = story.reach_of(story.program[graph.process].body);
  CellCounts fixed;
  if (reach.takes_chance) plan.streams[0] = fixed.take(int_type);
  if (reach.takes_choice) plan.streams[1] = fixed.take(int_type);
  if (reach.has(Op::Hold)) plan.units = fixed.take(int_type);
  if (plan.origins.size() > 1) plan.origin = fixed.take(int_type);
  for (const Test& test : tests) {
    if (test.process != graph.process) continue;
    for (const std::uint32_t local : locals_in(graph, test.condition.code)) {
      if (!plan.tested.contains(local)) plan.tested[local] = fixed.take(graph.code.locals[local].type);
    }
  }
  CellCounts most = fixed;
  for (const StepId id : plan.liveness.order) {
    if (!graph.steps[id].resumes) continue;
    CellCounts used = fixed;
    std::map<std::uint32_t, Cell>& saved = plan.saved[id];
    for (const std::uint32_t local : plan.liveness.alive[id])
      saved[local] = plan.tested.contains(local) ? plan.tested[local] : used.take(graph.code.locals[local].type);
    most.widen_to(used);
  }
  return most;
}

}  // namespace

Node ProcessPlan::place(const Cell& cell, const Node& slot) const {
  return member(started_once ? frames : element(frames, slot), first_cells.at(cell.type) + cell.number);
}

void plan_frames(Story& story, const std::vector<Test>& tests, std::vector<ProcessPlan>& plans) {
  TypeTable& types = *story.program.types;
  CellCounts shared;
  for (ProcessPlan& plan : plans) {
    CellCounts own = assign_cells(story, tests, plan);
    if (plan.started_once) {
      plan.frames =
          story.add_state("frame_of_" + plan.graph.code.name, blank_of(own.frame_type(types, plan.first_cells)));
    } else {
      shared.widen_to(own);
    }
  }
  if (std::ranges::all_of(plans, &ProcessPlan::started_once)) return;
  std::map<Type, std::uint32_t> first_cells;
  const Node frames = story.add_state("frames", blank_of(types.list_of(shared.frame_type(types, first_cells))));
  for (ProcessPlan& plan : plans) {
    if (plan.started_once) continue;
    plan.frames = frames;
    plan.first_cells = first_cells;
  }
}

}  // namespace devsc::lowering
