// What compiled code may take for granted about stdlib/_scheduler.devs.
#pragma once

#include <set>

#include "compiler/ir/program.h"

namespace devsc {

class SchedulerCode {
 public:
  explicit SchedulerCode(const Program& program) {
    for (const auto& [name, function] : program.scheduler) {
      functions_.insert(function);
      if (name == "Scheduler.add") add_ = function;
      walk(program[function].body, [&](const Node& node) {
        if (node.op == Op::Pop && !node.at_back()) queues_.emplace(node[0][0].type, node[0].index);
      });
    }
  }

  bool has(FunctionId function) const { return functions_.contains(function); }
  bool adds_process(FunctionId function) const { return function == add_; }
  // Whether a list in its code is a field that changes only at its back.
  bool is_stack(const Node& list) const {
    return list.op == Op::Member && !queues_.contains({list[0].type, list.index});
  }

 private:
  std::set<FunctionId> functions_;
  FunctionId add_;
  std::set<std::pair<Type, std::uint32_t>> queues_;
};

}  // namespace devsc
