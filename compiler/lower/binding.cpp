#include "compiler/lower/binding.h"

namespace devsc::lowering {

Binder::Binder(Story& story) : story_(story) {
  TypeTable& types = *story.program.types;
  held_ports_ = story.add_state("held", blank_of(types.list_of(int_type)));
  for (const Port& port : story.model().outputs) {
    held_values_.push_back(
        port.type == nullptr ? Node() : story.add_state("held_" + port.name, blank_of(types.list_of(port.type))));
  }
}

void Binder::bind(Function& function, Node& node) {
  for (Node& operand : node.operands) bind(function, operand);
  if (node.op == Op::Between) node.index = 1;
  if (node.op == Op::Call && story_.program.has(node.callee(), Starts | ChangesTasks | ReadsTasks | Emits | Stops)) {
    node.index = bound_copy(node.callee()).index();
  } else if (node.op == Op::Emit) {
    node = emission(function, node);
  } else if (node.op == Op::Stop) {
    node = assign(story_.stopping, truth(true));
  } else if (has_trait(node.op, trait::Lowered) && node.op != Op::Defer && !story_.model().processes.empty()) {
    node = task_operation(function, std::move(node));
  }
}

FunctionId Binder::bound_copy(FunctionId original) {
  if (const auto known = copies_.find(original); known != copies_.end()) return known->second;
  Function copy = story_.program[original];
  copy.owner = story_.id;
  const FunctionId id = copies_[original] = story_.add_function(copy);
  bind(copy);
  story_.program[id] = std::move(copy);
  return id;
}

Node Binder::task_operation(Function& function, Node node) const {
  if (node.op == Op::ThisTask) return story_.running;
  if (node.op == Op::Hold) return update(story_.units, Primitive::AddInt, node[0]);
  if (node.op == Op::Start) {
    const std::vector<Location>& starts = story_.model().lowered->starts;
    node.operands.push_back(number(std::ranges::find(starts, node.where) - starts.begin()));
    return story_.call(starters_.at(node.callee()), std::move(node.operands), node.where);
  }
  if (node.op != Op::Done && node.op != Op::Wake && node.op != Op::Cancel) unexpected(node);
  const Node task = add_local(function, "task", node[0].type);
  const Node act = node.op == Op::Done
                       ? story_.call(story_.program.scheduler.at("has_ended"),
                                     {story_.scheduler_field("slots"), member(task, 0), member(task, 1)})
                       : story_.schedule(node.op == Op::Wake ? "wake" : "cancel", {member(task, 0), member(task, 1)});
  return block({declare(task, node[0]), act}, node.type);
}

Node Binder::emission(Function& function, const Node& node) const {
  const Port& port = story_.model().outputs[node.index];
  std::vector<Node> statements;
  Node direct = node;
  for (Node& operand : direct.operands) {
    Node found = add_local(function, "emitted", operand.type);
    statements.push_back(declare(found, std::move(operand)));
    operand = std::move(found);
  }
  std::vector<Node> hold{push(held_ports_, number(node.index))};
  if (port.length_field) {
    const Node lanes = node_of(Op::Field, int_type, *port.length_field);
    const Node outside = either(compare(direct[0], Comparison::Less, number(0)), truth(true),
                                compare(direct[0], Comparison::GreaterOrEqual, lanes));
    hold.push_back(only_if(outside, {failure(devs::Fault::PortIndex, node.where, {direct[0], lanes})}));
    hold.push_back(push(held_ports_, direct[0]));
  }
  if (port.type != nullptr) hold.push_back(push(held_values_[node.index], direct.operands.back()));
  hold.push_back(only_if(negated(story_.holding),
                         {assign(story_.holding, truth(true)), service(Service::Holding, nullptr, {number(1)})}));
  statements.push_back(story_.model().processes.empty() ? block(std::move(hold))
                                                        : only_if(story_.in_own_event, {direct}, std::move(hold)));
  return block(std::move(statements));
}

Node Binder::release_outputs(Function& function) const {
  const Node port = add_local(function, "port", int_type);
  std::vector<Node> arms;
  for (std::uint32_t index = 0; index < held_values_.size(); ++index) {
    const Port& declared = story_.model().outputs[index];
    Node send = node_of(Op::Emit, nullptr, index, {}, declared.where);
    if (declared.length_field) send.operands.push_back(pop_front(held_ports_));
    if (declared.type != nullptr) send.operands.push_back(pop_front(held_values_[index]));
    arms.insert(arms.end(), {equals(port, index), std::move(send)});
  }
  arms.push_back(block({}));
  return only_if(
      story_.holding,
      {assign(story_.holding, truth(false)), service(Service::Holding, nullptr, {number(-1)}),
       loop_while(compare(length(held_ports_), Comparison::Greater, number(0)),
                  {declare(port, pop_front(held_ports_)), node_of(Op::Match, nullptr, 0, std::move(arms))})});
}

}  // namespace devsc::lowering
