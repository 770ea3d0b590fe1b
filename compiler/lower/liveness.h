// Which steps of a process can run, in what order to write them, and which locals are alive across each wait.
#pragma once

#include "compiler/lower/flow_graph.h"

namespace devsc::lowering {

using LocalSet = std::set<std::uint32_t>;

struct Liveness {
  // The steps that can run. Within a turn each comes before all that it leads to, but for the heads of loops.
  std::vector<StepId> order;
  std::vector<LocalSet> alive;  // by step: those whose values may still be read when it begins
};

// First makes every jump pass over the steps that do nothing.
Liveness find_liveness(FlowGraph& graph, const std::vector<Test>& tests);

// Those that span steps.
LocalSet locals_in(const FlowGraph& graph, const Node& code);

}  // namespace devsc::lowering
