// The evaluator's strings and messages.
#include "compiler/eval/site.h"
#include "compiler/ir/symbols.h"
#include "compiler/ir/wire.h"
#include "runtime/data/read_cell.h"
#include "runtime/kernel/text_operations.h"

namespace devsc {
namespace {

devs::Span<char> bytes_of(const Value& text) { return {text.text().data(), text.text().size()}; }

std::string plain(const std::string& text) {
  std::string shown;
  devs::format_plain(devs::sink_into(shown), text.data(), text.size());
  return shown;
}

}  // namespace

Value Evaluator::evaluate_join(const Node& node) {
  const Value left = evaluate(node[0]);
  return join(node, left, evaluate(node[1]));
}

Value Evaluator::evaluate_str(const Node& node) {
  const Value shown = evaluate(node[0]);
  spend_on(shown, node);
  if (symbols_ != nullptr) symbols_->at = &node;
  std::string text = to_text(node[0].type, shown, devs::Style::Str, program_.decimals);
  spend(text.size(), node);
  return Value::of_string(std::move(text));
}

Value Evaluator::evaluate_text(const Node& node) {
  const Operands operands = evaluate_operands(node);
  const devs::Span<char> text = bytes_of(operands[0]);
  Site at{*this, node};
  switch (node.text_operation()) {
    case TextOperation::Byte: return Value::of_int(devs::primitive::text_byte(at, text, operands[1].as_int()));
    case TextOperation::Cut: {
      const devs::Span<char> cut = devs::primitive::text_cut(at, text, operands[1].as_int(), operands[2].as_int());
      spend(cut.size / sizeof(Value), node);
      return Value::of_string({cut.data, cut.size});
    }
    case TextOperation::Find:
      return Value::of_int(devs::primitive::text_find(text, bytes_of(operands[1]), operands[2].as_int()));
    case TextOperation::Parse: break;
  }
  const Type held = held_by(node.type);
  spend(text.size, node);
  world_.prepare_defaults(held, node);
  const Word* words = devs::read_cell(held, text.data, text.size, program_.decimals, program_.epoch.c_str());
  if (words == nullptr) return blank(node.type);
  return Value::of_items(Value::Items(std::vector{Value::of_bool(true), decode(held, words)}));
}

void Evaluator::print(const Node& node) {
  std::string text;
  for (const Node& operand : node.operands) text += " " + evaluate(operand).text();
  world_.print(instance_, plain(text) + "\n");
}

void Evaluator::warn(const Node& node) {
  const std::string text = plain(evaluate(node[0]).text());
  world_.warn(trace(node.where, instance_), text);
}

void Evaluator::assertion(const Node& node) {
  if (evaluate(node[0]).as_bool()) return;
  // The words of an error that a search finds come from a replay, which has no symbols.
  if (node.operands.size() == 1 || symbols_ != nullptr) fail(node, devs::Fault::Assertion);
  fail(node, devs::Fault::AssertionBecause, devs::text_operand(evaluate(node[1]).text().c_str()));
}

void Evaluator::execute_fail(const Node& node) {
  if (symbols_ != nullptr) fail(node, devs::Fault::Assertion);
  Operands operands = evaluate_operands(node);
  if (node.index == 0) fail(node, devs::Fault::Stated, devs::text_operand(operands[0].text().c_str()));
  operands.resize(2);
  fail(node, static_cast<devs::Fault>(node.index), operands[0].as_word(), operands[1].as_word());
}

}  // namespace devsc
