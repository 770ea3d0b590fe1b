// Tests the conditions of waiting processes, and knows which writes can change them.
#pragma once

#include "compiler/lower/frames.h"

namespace devsc::lowering {

class Conditions {
 public:
  Conditions(Story& story, const std::vector<Test>& tests, const std::vector<ProcessPlan>& plans);

  bool any() const { return !tests_.empty(); }

  // Each tells the scheduler which conditions to test again: after this code, this step, or the end of a process.
  Node after(const Node& code) const { return mark(lines_changed_by(code)); }
  Node after(const FlowGraph& graph, const Step& step) const;
  Node after_end() const { return mark(lines_reading_tasks_); }

  // The function that finds the first condition that holds, has the scheduler take it, and gives whether there was one.
  Function search() const;

 private:
  Word lines_changed_by(const Node& code) const;
  Node mark(Word lines) const;
  Node test_arm(Function& function, std::uint32_t test) const;

  Story& story_;
  const std::vector<Test>& tests_;
  const std::vector<ProcessPlan>& plans_;
  std::map<std::uint32_t, Word> lines_reading_;  // by field
  Word lines_reading_tasks_ = 0;
};

// Makes the process in this slot the one that errors name, and that `this_task()` gives.
Node make_current(const Story& story, const ProcessPlan& plan, const Node& slot);

}  // namespace devsc::lowering
