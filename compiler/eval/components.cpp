// The evaluator's components: finding them, and handing structure to elaboration.
#include "compiler/eval/evaluator.h"
#include "compiler/ir/wire.h"

namespace devsc {

using devs::Fault;

void Evaluator::build(const Node& node) {
  // Not on stack_: making a component calls back into this evaluator.
  boost::container::small_vector<Value, 8> operands;
  for (const Node& operand : node.operands) {
    try {
      operands.push_back(operand.type == int_type ? Value::of_int(evaluate_int(operand)) : evaluate(operand));
    } catch (const NotYetKnown&) {
      if (node.op != Op::Make) throw;
      world_.leave_argument_to_run(instance_, node, operands.size());
      operands.push_back(blank(operand.type));
    }
  }
  world_.build(instance_, node, {operands.data(), operands.size()});
}

Word Evaluator::child(const Node& node) {
  const InstanceId parent(evaluate_word(node[0]));
  const ComponentArray array = network_.named(parent, node.index);
  if (node.op == Op::ChildCount) return array.elements.size();
  const auto name = [&] { return devs::text_operand(program_[node.model].components[node.index].name.c_str()); };
  if (node.op == Op::Child && program_[node.model].components[node.index].dynamic) {
    const Int index = evaluate_int(node[1]);
    const InstanceId element = network_.element(parent, node.index, index);
    if (!element) fail(node, Fault::NoSuchElement, name(), index);
    return element.index();
  }
  Word position = node.op == Op::ChildAt ? evaluate_word(node[1]) : 0;
  for (std::size_t dimension = 0; node.op == Op::Child && dimension < array.extents.size(); ++dimension) {
    const Word index = evaluate_word(node[dimension + 1]);
    const Extent extent = array.extents[dimension];
    const Word offset = index - static_cast<Word>(extent.lo);
    if (offset >= static_cast<Word>(extent.size)) fail(node, Fault::ComponentIndex, index, name());
    position = position * extent.size + offset;
  }
  if (position >= array.elements.size()) fail(node, Fault::NoSuchComponent, name());
  return array.elements[position].index();
}

Value Evaluator::ask_about_component(const Node& node) {
  if (node.operands.empty()) return Value::of_int(cursor(instance_, node.op, node.index));
  const InstanceId component(evaluate_word(node[0]));
  if (node.op == Op::MadeAs) return Value::of_bool(component && network_.model_of(component).id == node.model);
  return Value::of_bool(static_cast<bool>(network_.element(component, node.index, evaluate_int(node[1]))));
}

Value Evaluator::selected(const Node& node) {
  const ComponentArray array = network_.named(instance_, node.index);
  Value::Items named;
  if (node.operands.empty()) {
    spend(array.elements.size(), node);
    for (const InstanceId element : array.elements) named.push_back(Value::of_int(element.index()));
    return Value::of_items(std::move(named));
  }
  Word position = 0;
  for (std::size_t dimension = 0; dimension < node.operands.size(); ++dimension) {
    const Extent extent = array.extents[dimension];
    const Word offset = evaluate_word(node[dimension]) - static_cast<Word>(extent.lo);
    if (offset >= static_cast<Word>(extent.size)) return Value::of_items({});
    position = position * extent.size + offset;
  }
  named.push_back(Value::of_int(array.elements[position].index()));
  return Value::of_items(std::move(named));
}

}  // namespace devsc
