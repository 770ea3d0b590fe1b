// Shorthand for making typed code.
#pragma once

#include "compiler/ir/code.h"
#include "compiler/ir/primitive.h"

namespace devsc {

template <class Index, class... Operands>
Node indexed(Op op, Type type, Location where, Index index, Operands... operands) {
  Node node{op, type, where, static_cast<std::uint32_t>(index)};
  (node.operands.push_back(std::move(operands)), ...);
  return node;
}

template <class... Operands>
Node make_node(Op op, Type type, Location where, Operands... operands) {
  return indexed(op, type, where, 0, std::move(operands)...);
}

inline Node literal(Type type, Location where, Value value) {
  return {.op = Op::Literal, .type = type, .where = where, .value = std::move(value)};
}

inline Node int_literal(Type type, Location where, Int value) { return literal(type, where, Value::of_int(value)); }

inline Node string_literal(Location where, const std::string& text) {
  return literal(string_type, where, Value::of_string(text));
}

template <class... Operands>
Node primitive(Primitive id, Location where, Operands... operands) {
  return indexed(Op::Primitive, info(id).result(), where, id, std::move(operands)...);
}

inline Node compare(Comparison comparison, Location where, Node left, Node right) {
  return indexed(Op::Compare, bool_type, where, comparison, std::move(left), std::move(right));
}

inline Node is_empty(Node length) {
  const Location where = length.where;
  return compare(Comparison::Equal, where, std::move(length), int_literal(int_type, where, 0));
}

// `value`, after `statements` have run.
inline Node value_after(std::vector<Node> statements, Node value) {
  if (statements.empty()) return value;
  Node block{Op::Block, value.type, value.where, 0, std::move(statements)};
  block.operands.push_back(std::move(value));
  return block;
}

inline Node returning(Node value) {
  const Location where = value.where;
  return value.type == nullptr ? value : make_node(Op::Return, nullptr, where, std::move(value));
}

}  // namespace devsc
