// Where a process keeps what it needs while it waits.
//
// A frame has cells of a few types. All that is alive is saved at each wait and taken back after it, so each wait packs
// the cells afresh, and processes of different names share one list of frames. A process that is started once has a
// frame of its own in the state, so that its locals do not weigh on the many.
#pragma once

#include "compiler/lower/liveness.h"

namespace devsc::lowering {

struct Cell {
  Type type = nullptr;
  std::uint32_t number = 0;  // among those of its type
};

struct ProcessPlan {
  FlowGraph graph;
  Liveness liveness;
  std::vector<std::uint32_t> origins = {};  // the `start`s of it, in LoweredProcesses::starts
  bool started_once = false;

  // Each is there only if the process needs it.
  std::optional<Cell> streams[2] = {};
  std::optional<Cell> units = {};
  std::optional<Cell> origin = {};
  std::map<std::uint32_t, Cell> tested = {};                   // the locals that conditions read keep their cells
  std::map<StepId, std::map<std::uint32_t, Cell>> saved = {};  // by resumption and local

  Node frames = {};  // its frame, or the list of them
  std::map<Type, std::uint32_t> first_cells = {};

  // `slot` is the process's, in the scheduler.
  Node place(const Cell& cell, const Node& slot) const;
};

// Fills in the cells, and adds the frames to the model's state.
void plan_frames(Story& story, const std::vector<Test>& tests, std::vector<ProcessPlan>& plans);

}  // namespace devsc::lowering
