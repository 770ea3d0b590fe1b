// Where a process waits: `wait`, `sleep`, `wait until` and `try`.
#include <span>

#include "compiler/lower/flow_builder.h"

namespace devsc::lowering {

Node FlowBuilder::duration(const Node& node, const Node* window) {
  Node given = node[0];
  for_each_result(given, [&](Node& result) {
    if (result.op != Op::Between || window == nullptr) return;
    const Node lo = add_local(graph_.code, "lo", time_type);
    const Node hi = add_local(graph_.code, "hi", time_type);
    Node drawn =
        block({declare(lo, result[0]), declare(hi, result[1]), assign(*window, compare(lo, Comparison::Less, hi)),
               node_of(Op::Between, time_type, 0, {lo, hi}, result.where)},
              time_type);
    drawn.waits = result.waits;
    result = std::move(drawn);
  });
  Node time = kept(value(given), "delay");
  if (time.op != Op::Literal || time.value.as_int() < 0) {
    add(only_if(compare(time, Comparison::Less, blank_of(time_type)),
                {failure(devs::Fault::NegativeWait, node.where, {time})}));
  }
  return time;
}

void FlowBuilder::end_if_cancelled() {
  if (!story_.reach.has(Op::Cancel)) return;
  const Node told = story_.slot_field(story_.scheduler_field("current"), "outcome");
  branch(compare(told, Comparison::Equal, literal(told.type, Value::of_int(was_cancelled))), way_to({end_, 0}));
}

StepId FlowBuilder::new_resumption() {
  const StepId step = new_step();
  graph_.steps[step].resumes = true;
  return step;
}

void FlowBuilder::suspend_until(StepId resumption, Location where) {
  add(node_of(Op::Service, nullptr, static_cast<std::uint32_t>(Service::Waits), {}, users_line(where)));
  end_step(Step::Exit::Suspend, resumption);
  enter(resumption);
}

void FlowBuilder::obey_outcome() {
  leave_if_told(was_cancelled, {end_, 0}, story_.reach.has(Op::Cancel));
  for (const OpenArm& arm : arms_) leave_if_told(arm.outcome, arm.target);
  std::vector<Piece>& statements = graph_.steps[current_].statements;
  statements.insert(statements.end(), receivers_.begin(), receivers_.end());
}

Node FlowBuilder::wait(const Node& node) {
  bool may_open_window = false;
  for_each_result(node[0], [&](const Node& result) { may_open_window = may_open_window || result.op == Op::Between; });
  may_open_window = may_open_window && node.op == Op::Wait;
  const Node window = may_open_window ? copy_of(truth(false), "window") : truth(false);
  const Node time = duration(node, may_open_window ? &window : nullptr);
  end_if_cancelled();
  const StepId resumption = new_resumption();
  if (node.op == Op::Sleep && node.index != 0) graph_.steps[resumption].queues_at = users_line(node.where);
  add(story_.schedule("wait_for",
                      {time, number(graph_.first_number + resumption), truth(node.op == Op::Sleep), window}));
  suspend_until(resumption, node.where);
  obey_outcome();
  return node.op == Op::Sleep ? copy_of(equals(story_.scheduler_field("outcome"), was_woken), "woken") : block({});
}

Node FlowBuilder::open_test(const Node& condition, bool has_failed) {
  const std::uint32_t test = tests_.size();
  tests_.push_back({graph_.process, {value(condition), inlined_call_}});
  open_tests_.push_back(test);
  return copy_of(
      story_.schedule("open_condition", {number(test % most_lines), number(outcome_of_test(test)), truth(has_failed)}),
      "arm");
}

void FlowBuilder::wait_until(const Node& node) {
  end_if_cancelled();
  const StepId at_once = new_step();
  const StepId after = new_step();
  branch(value(node[0]), at_once);
  const Node cell = open_test(node[0], true);
  const StepId resumption = new_resumption();
  open_tests_.pop_back();
  add(story_.schedule("wait_for_arm", {number(graph_.first_number + resumption)}));
  suspend_until(resumption, node.where);
  add(story_.schedule("close", {cell}));
  obey_outcome();
  jump(after);
  graph_.steps[at_once].statements.push_back({turn_of(graph_.code), 0});
  enter(at_once);
  go_on_at(after);
}

void FlowBuilder::guarded(const Node& node) {
  const std::span arms = std::span(node.operands).subspan(1);
  std::vector<Node> times;
  for (const Node& arm : arms) times.push_back(arm.op == Op::After ? duration(arm, nullptr) : Node());
  const Target after = new_target();
  const std::size_t outer_arms = arms_.size();
  const std::size_t outer_tests = open_tests_.size();
  for (std::size_t at = 0; at < arms.size(); ++at) arms_.push_back({0, new_target()});
  for (std::size_t at = 0; at < arms.size(); ++at) {
    const Int outcome = arms[at].op == Op::When ? outcome_of_test(tests_.size()) : outcome_of_after(afters_made_++);
    arms_[outer_arms + at].outcome = outcome;
    const Node cell = arms[at].op == Op::When
                          ? open_test(arms[at][0], false)
                          : copy_of(story_.schedule("open_after", {times[at], number(outcome)}), "arm");
    add_cleanup(story_.schedule("close", {cell}));
  }
  go_on_at(new_step());
  statement(node[0]);
  end_scope(after.cleanups);
  jump(after.step);

  const std::vector<OpenArm> closed(arms_.begin() + static_cast<std::ptrdiff_t>(outer_arms), arms_.end());
  arms_.resize(outer_arms);
  open_tests_.resize(outer_tests);
  for (std::size_t at = 0; at < arms.size(); ++at) {
    enter(closed[at].target.step);
    statement(arms[at][1]);
    jump(after.step);
  }
  enter(after.step);
}

}  // namespace devsc::lowering
