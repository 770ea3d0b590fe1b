// One model in process form while it is lowered: what its code can do, and the state and functions that are added.
#pragma once

#include <set>

#include "compiler/ir/program.h"
#include "compiler/lower/nodes.h"

namespace devsc::lowering {

// What some code, with all that it calls, may do.
struct Reach {
  std::set<Op> operations;
  std::set<std::uint32_t> fields_read;
  std::set<std::uint32_t> fields_written;
  bool takes_chance = false;
  bool takes_choice = false;

  bool has(Op op) const { return operations.contains(op); }
  void add(const Reach& other);
};

// What a process is told when it goes on, as stdlib/_scheduler.devs numbers it. The arms of a `try` come after these.
inline constexpr Int time_is_up = 0, was_woken = 1, was_cancelled = 2, first_arm = 3;

class Story {
 public:
  Story(Program& whole, ModelId lowered);

  Model& model() const { return program[id]; }
  Reach reach_of(const Node& code);

  Node add_state(const std::string& name, Node initial);
  Function new_function(const std::string& name, Type result = nullptr) const;
  FunctionId add_function(Function function) const;
  Node call(FunctionId function, std::vector<Node> arguments = {}, Location where = {}) const;

  // A call of the scheduler's method, and one of its fields.
  Node schedule(const std::string& method, std::vector<Node> arguments = {}) const;
  Node scheduler_field(std::string_view name) const { return member_named(scheduler, name); }
  Node slot_field(Node slot, std::string_view name) const;
  Node task_in(const Node& slot) const;

  Program& program;
  const ModelId id;
  Reach reach;  // of all its code

  // Its hidden state.
  Node running, origin;    // the task that runs, and the number of the `start` that made it
  Node holding, stopping;  // whether outputs are held, and whether `stop` has run
  Node scheduler, units;   // only if it has processes; `units` are those that the running one holds
  Node in_own_event;       // likewise

 private:
  const Reach& reach_of(FunctionId function);
  void note(const Node& code, Reach& found, std::vector<FunctionId>& callees) const;

  std::map<FunctionId, Reach> reaches_;
};

}  // namespace devsc::lowering
