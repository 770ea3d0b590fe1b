// Takes a process apart into steps. Code in which nothing waits, and which no jump leaves, goes into a step as it is.
#pragma once

#include <utility>

#include "compiler/lower/flow_graph.h"

namespace devsc::lowering {

class FlowBuilder {
 public:
  FlowBuilder(Story& story, FunctionId process, StepId first_number, std::vector<Test>& tests, Diagnostics& diagnostics)
      : story_(story),
        program_(story.program),
        tests_(tests),
        diagnostics_(diagnostics),
        graph_{process, program_[process], {}, {}, first_number} {}

  FlowGraph run() {
    const Node body = std::exchange(graph_.code.body, {});
    for (std::uint32_t index = 0; index < graph_.code.parameter_count; ++index) graph_.spanning.insert(index);
    enter(new_step());
    graph_.steps[0].resumes = true;
    end_ = new_step();
    call_ = {{end_, 0}, {}};
    leave_if_told(was_cancelled, {end_, 0}, story_.reach.has(Op::Cancel));
    statement(body);
    jump(end_);
    return std::move(graph_);
  }

 private:
  // Where a jump goes, and how many cleanups are still pending there.
  struct Target {
    StepId step = 0;
    std::size_t cleanups = 0;
  };
  struct Cleanup {
    std::size_t id;
    Piece action;
  };
  struct Loop {
    Target next, after;
  };
  struct Call {
    Target after;
    std::optional<Node> result;
  };
  struct OpenArm {
    Int outcome;
    Target target;
  };

  // Steps (flow_steps.cpp)
  StepId new_step();
  Target new_target();
  void enter(StepId step);
  void add(Node code);
  void end_step(Step::Exit exit, StepId next);
  void jump(StepId next);
  void go_on_at(StepId next);
  // Goes to `then` if it holds, and otherwise on in a new step.
  void branch(Node condition, StepId then);

  // Cleanups (flow_steps.cpp)
  void add_cleanup(Node action);
  void end_scope(std::size_t kept);
  // The first of the steps that run the cleanups on the way to a target. Ways to one target share their steps.
  StepId way_to(Target target);
  void leave_to(Target target);
  void leave_if_told(Int outcome, Target target, bool possible = true);

  // Locals (flow_steps.cpp)
  Node new_local(const std::string& name, Type type);
  Node copy_of(Node value, const std::string& name = "operand");
  // What gives the same value later, whatever happens meanwhile.
  Node kept(Node value, const std::string& name = "operand");
  // A dead local must not keep a list shared: the next write to it would copy it.
  void clear_at_end_of_scope(const Node& variable);
  Node with_kept_indices(Node place);

  // Expressions (flow_code.cpp). Each adds the steps that wait, and gives the rest, which must be evaluated next.
  Node value(const Node& node);
  Node with_operands_found(Node node);
  Node inline_call(const Node& call);
  void substitute(Node& node, const std::vector<Node>& locals, Location call);
  Location users_line(Location where) const;

  // Statements (flow_code.cpp)
  void statement(const Node& node);
  void give(const Node& node, const Node* result);
  void scope(const Node& node, const Node* result);
  void choice(const Node& node, const Node* result);
  void assertion(const Node& node);
  void loop(const Node& node);
  void leave(const Node& node);

  // Waits (flow_waits.cpp)
  // `window`, if there is one, is set to whether the time came from a `between` with room in it.
  Node duration(const Node& node, const Node* window);
  void end_if_cancelled();
  StepId new_resumption();
  void suspend_until(StepId resumption, Location where);
  void obey_outcome();
  Node wait(const Node& node);
  // Gives its cell in the scheduler.
  Node open_test(const Node& condition, bool has_failed);
  void wait_until(const Node& node);
  void guarded(const Node& node);

  Story& story_;
  Program& program_;
  std::vector<Test>& tests_;
  Diagnostics& diagnostics_;
  FlowGraph graph_;
  StepId current_ = 0;
  StepId end_ = 0;
  std::size_t inlined_nodes_ = 0;
  std::size_t cleanups_made_ = 0;
  std::size_t afters_made_ = 0;
  std::map<std::pair<std::size_t, StepId>, StepId> ways_;  // by a cleanup and the step after it

  // What lies around the present node.
  std::uint32_t inlined_call_ = 0;
  Call call_;
  std::vector<Cleanup> cleanups_;
  std::vector<Loop> loops_;
  std::vector<OpenArm> arms_;
  std::vector<std::uint32_t> open_tests_;
  std::vector<Piece> receivers_;  // the places of the methods under way, if they may vanish
};

}  // namespace devsc::lowering
