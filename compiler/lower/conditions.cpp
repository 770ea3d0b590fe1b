#include "compiler/lower/conditions.h"

namespace devsc::lowering {
namespace {

Word line_of(std::uint32_t test) { return Word{1} << test % most_lines; }

// The locals that span steps are read from the frame, and any others become those of `function`.
void move_to(Function& function, const ProcessPlan& plan, const Node& slot, Node& node,
             std::map<std::uint32_t, std::uint32_t>& moved) {
  if (node.op == Op::Local && plan.tested.contains(node.index)) {
    node = plan.place(plan.tested.at(node.index), slot);
    return;
  }
  if (info(node.op).index == IndexMeaning::Local) {
    const auto [known, fresh] = moved.try_emplace(node.index, function.locals.size());
    if (fresh) function.locals.push_back(plan.graph.code.locals[node.index]);
    node.index = known->second;
  }
  for (Node& operand : node.operands) move_to(function, plan, slot, operand, moved);
}

}  // namespace

Conditions::Conditions(Story& story, const std::vector<Test>& tests, const std::vector<ProcessPlan>& plans)
    : story_(story), tests_(tests), plans_(plans) {
  for (std::uint32_t test = 0; test < tests.size(); ++test) {
    const Reach reach = story.reach_of(tests[test].condition.code);
    for (const std::uint32_t field : reach.fields_read) lines_reading_[field] |= line_of(test);
    if (reach.has(Op::Done)) lines_reading_tasks_ |= line_of(test);
  }
}

Word Conditions::lines_changed_by(const Node& code) const {
  Word lines = 0;
  if (lines_reading_.empty()) return lines;
  for (const std::uint32_t field : story_.reach_of(code).fields_written) {
    if (const auto found = lines_reading_.find(field); found != lines_reading_.end()) lines |= found->second;
  }
  return lines;
}

Node Conditions::mark(Word lines) const {
  return lines == 0 ? block({}) : update(story_.scheduler_field("written"), Primitive::BitOr, number(lines));
}

Node Conditions::after(const FlowGraph& graph, const Step& step) const {
  Word lines = 0;
  const auto note = [&](const Node& code) {
    lines |= lines_changed_by(code);
    walk(code, [&](const Node& node) {
      if (!story_.program.changes_place(node) || root_of(node[0]).op != Op::Local) return;
      for (const std::uint32_t test : step.open_tests) {
        if (locals_in(graph, tests_[test].condition.code).contains(root_of(node[0]).index)) lines |= line_of(test);
      }
    });
  };
  for (const Piece& statement : step.statements) note(statement.code);
  if (step.exit == Step::Exit::Branch) note(step.condition.code);
  return mark(lines);
}

Node Conditions::test_arm(Function& function, std::uint32_t test) const {
  const Piece& written = tests_[test].condition;
  const ProcessPlan& plan =
      *std::ranges::find(plans_, tests_[test].process, [](const ProcessPlan& each) { return each.graph.process; });
  const bool alike_for_all = tests_.size() <= most_lines && locals_in(plan.graph, written.code).empty() &&
                             !story_.reach_of(written.code).has(Op::ThisTask);
  const Node slot = story_.scheduler_field("current");
  Node condition = written.code;
  std::map<std::uint32_t, std::uint32_t> moved;
  move_to(function, plan, slot, condition, moved);
  return block({make_current(story_, plan, slot),
                only_if(within(written.inlined_call, std::move(condition)),
                        {story_.schedule("take_candidate"), give_back({truth(true)})}),
                story_.schedule("pass_candidate", {truth(alike_for_all)})});
}

Function Conditions::search() const {
  Function function = story_.new_function("take_condition", bool_type);
  const Node number = add_local(function, "test", int_type);
  std::vector<Node> arms;
  for (std::uint32_t test = 0; test < tests_.size(); ++test)
    arms.insert(arms.end(), {equals(number, outcome_of_test(test)), test_arm(function, test)});
  arms.push_back(block({}));
  function.body =
      block({loop_while(story_.schedule("next_condition"), {declare(number, story_.scheduler_field("outcome")),
                                                            node_of(Op::Match, nullptr, 0, std::move(arms))}),
             give_back({truth(false)})});
  return function;
}

Node make_current(const Story& story, const ProcessPlan& plan, const Node& slot) {
  const Node origin = plan.origin ? plan.place(*plan.origin, slot) : number(plan.origins.empty() ? 0 : plan.origins[0]);
  return block({assign(story.running, story.task_in(slot)), assign(story.origin, origin)});
}

}  // namespace devsc::lowering
