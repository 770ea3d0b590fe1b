// Binds code to one model's hidden state: tasks go to its scheduler, and outputs and `stop` may be held.
#pragma once

#include "compiler/lower/story.h"

namespace devsc::lowering {

class Binder {
 public:
  explicit Binder(Story& story);

  // A function that is called with a Start's arguments, and then its number in LoweredProcesses::starts.
  void set_starter(FunctionId process, FunctionId starter) { starters_[process] = starter; }

  // Rewrites its body. What it calls is copied, if that needs binding too.
  void bind(Function& function) { bind(function, function.body); }

  // Sends what is held, in the order in which it was emitted.
  Node release_outputs(Function& function) const;

 private:
  void bind(Function& function, Node& node);
  FunctionId bound_copy(FunctionId original);
  Node task_operation(Function& function, Node node) const;
  Node emission(Function& function, const Node& node) const;

  Story& story_;
  std::map<FunctionId, FunctionId> starters_;
  std::map<FunctionId, FunctionId> copies_;
  Node held_ports_;                // each held message's port, and then its lane if that is an array
  std::vector<Node> held_values_;  // by port
};

}  // namespace devsc::lowering
