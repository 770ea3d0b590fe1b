// The steps of a flow graph, the ways between them, and the locals that they share.
#include <span>

#include "compiler/lower/defers.h"
#include "compiler/lower/flow_builder.h"

namespace devsc::lowering {

StepId FlowBuilder::new_step() {
  graph_.steps.emplace_back().open_tests = open_tests_;
  return graph_.steps.size() - 1;
}

FlowBuilder::Target FlowBuilder::new_target() { return {new_step(), cleanups_.size()}; }

void FlowBuilder::enter(StepId step) { current_ = step; }

void FlowBuilder::add(Node code) {
  lower_defers(graph_.code, code);
  graph_.steps[current_].statements.push_back({std::move(code), inlined_call_});
}

void FlowBuilder::end_step(Step::Exit exit, StepId next) {
  graph_.steps[current_].exit = exit;
  graph_.steps[current_].next = next;
}

void FlowBuilder::jump(StepId next) { end_step(Step::Exit::Jump, next); }

void FlowBuilder::go_on_at(StepId next) {
  jump(next);
  enter(next);
}

void FlowBuilder::branch(Node condition, StepId then) {
  const StepId otherwise = new_step();
  end_step(Step::Exit::Branch, then);
  graph_.steps[current_].condition = {std::move(condition), inlined_call_};
  graph_.steps[current_].other = otherwise;
  enter(otherwise);
}

void FlowBuilder::add_cleanup(Node action) {
  lower_defers(graph_.code, action);
  cleanups_.push_back({cleanups_made_++, {std::move(action), inlined_call_}});
}

void FlowBuilder::end_scope(std::size_t kept) {
  for (; cleanups_.size() > kept; cleanups_.pop_back())
    graph_.steps[current_].statements.push_back(cleanups_.back().action);
}

StepId FlowBuilder::way_to(Target target) {
  StepId first = target.step;
  for (const Cleanup& cleanup : std::span(cleanups_).subspan(target.cleanups)) {
    const auto [known, fresh] = ways_.try_emplace({cleanup.id, first});
    if (fresh) {
      known->second = new_step();
      Step& step = graph_.steps.back();
      step.statements = {cleanup.action};
      step.exit = Step::Exit::Jump;
      step.next = first;
    }
    first = known->second;
  }
  return first;
}

void FlowBuilder::leave_to(Target target) {
  jump(way_to(target));
  enter(new_step());
}

void FlowBuilder::leave_if_told(Int outcome, Target target, bool possible) {
  if (possible) branch(equals(story_.scheduler_field("outcome"), outcome), way_to(target));
}

Node FlowBuilder::new_local(const std::string& name, Type type) {
  Node made = add_local(graph_.code, name, type);
  graph_.spanning.insert(made.index);
  return made;
}

Node FlowBuilder::copy_of(Node value, const std::string& name) {
  Node copy = new_local(name, value.type);
  add(assign(copy, std::move(value)));
  return copy;
}

Node FlowBuilder::kept(Node value, const std::string& name) {
  const bool is_fixed = value.op == Op::Literal || value.op == Op::Constant ||
                        (value.op == Op::Field && !program_.is_variable(story_.id, value)) ||
                        (value.op == Op::Local && !graph_.code.locals[value.index].assignable);
  return is_fixed ? std::move(value) : copy_of(std::move(value), name);
}

void FlowBuilder::clear_at_end_of_scope(const Node& variable) {
  if (is_managed(variable.type) && variable.op == Op::Local) add_cleanup(assign(variable, blank_of(variable.type)));
}

Node FlowBuilder::with_kept_indices(Node place) {
  if (is_path(place)) place.operands[0] = with_kept_indices(std::move(place.operands[0]));
  if (place.operands.size() > 1) place.operands[1] = kept(value(place[1]), "index");
  place.waits = false;
  return place;
}

}  // namespace devsc::lowering
