// Short ways to write typed code.
#pragma once

#include <algorithm>

#include "compiler/ir/code.h"
#include "compiler/ir/wire.h"
#include "runtime/kernel/faults.h"

namespace devsc::lowering {

inline Node node_of(Op op, Type type, std::uint32_t index, std::vector<Node> operands = {}, Location where = {}) {
  return {op, type, where, index, std::move(operands)};
}

inline Node literal(Type type, Value value) {
  return {.op = Op::Literal, .type = type, .where = {}, .value = std::move(value)};
}
inline Node number(std::integral auto value) { return literal(int_type, Value::of_int(static_cast<Int>(value))); }
inline Node truth(bool value) { return literal(bool_type, Value::of_bool(value)); }
inline Node blank_of(Type type) { return literal(type, blank(type)); }

inline Node block(std::vector<Node> statements, Type type = nullptr) {
  return node_of(Op::Block, type, 0, std::move(statements));
}
inline Node only_if(Node condition, std::vector<Node> then, std::vector<Node> otherwise = {}) {
  return node_of(Op::If, nullptr, 0, {std::move(condition), block(std::move(then)), block(std::move(otherwise))});
}
inline Node either(Node condition, Node then, Node otherwise) {
  const Type type = then.type;
  return node_of(Op::If, type, 0, {std::move(condition), std::move(then), std::move(otherwise)});
}
inline Node loop_while(Node condition, std::vector<Node> body) {
  return node_of(Op::While, nullptr, 0, {std::move(condition), block(std::move(body))});
}
inline Node give_back(std::vector<Node> result = {}) { return node_of(Op::Return, nullptr, 0, std::move(result)); }

inline Node primitive(Primitive which, std::vector<Node> operands) {
  return node_of(Op::Primitive, info(which).result(), static_cast<std::uint32_t>(which), std::move(operands));
}
inline Node compare(Node left, Comparison which, Node right) {
  return node_of(Op::Compare, bool_type, static_cast<std::uint32_t>(which), {std::move(left), std::move(right)});
}
inline Node equals(Node left, std::integral auto right) {
  return compare(std::move(left), Comparison::Equal, number(right));
}
inline Node negated(Node condition) { return primitive(Primitive::Not, {std::move(condition)}); }
inline Node service(Service which, Type type, std::vector<Node> operands = {}) {
  return node_of(Op::Service, type, static_cast<std::uint32_t>(which), std::move(operands));
}
inline Node failure(devs::Fault fault, Location where, std::vector<Node> operands) {
  return node_of(Op::Fail, nullptr, static_cast<std::uint32_t>(fault), std::move(operands), where);
}

inline Node member(Node whole, std::uint32_t index) {
  const Type type = whole.type->fields[index].type;
  return node_of(Op::Member, type, index, {std::move(whole)});
}
inline Node member_named(Node whole, std::string_view name) {
  const devs::Span<devs::FieldInfo> fields = whole.type->fields;
  const auto* found = std::ranges::find(fields, name, &devs::FieldInfo::name);
  if (found == fields.end()) throw std::logic_error("no field is called " + std::string(name));
  return member(std::move(whole), found - fields.begin());
}
inline Node element(Node list, Node index) {
  const Type type = list.type->element;
  return node_of(Op::Element, type, 0, {std::move(list), std::move(index)});
}
inline Node length(Node list) { return node_of(Op::Length, int_type, 0, {std::move(list)}); }

inline Node assign(Node place, Node value) {
  return node_of(Op::Assign, nullptr, 0, {std::move(place), std::move(value)});
}
inline Node update(Node place, Primitive by, Node operand) {
  return node_of(Op::Update, nullptr, static_cast<std::uint32_t>(by), {std::move(place), std::move(operand)});
}
inline Node push(Node list, Node value) { return node_of(Op::Push, nullptr, 1, {std::move(list), std::move(value)}); }
inline Node pop_front(Node list) {
  const Type type = list.type->element;
  return node_of(Op::Pop, type, 0, {std::move(list)});
}

inline Node local(const Function& function, std::uint32_t index) {
  return node_of(Op::Local, function.locals[index].type, index);
}
inline Node add_local(Function& function, std::string name, Type type) {
  function.locals.push_back({std::move(name), type});
  return local(function, function.locals.size() - 1);
}
inline Node declare(const Node& variable, Node value) {
  return node_of(Op::Declare, nullptr, variable.index, {std::move(value)});
}

// Marks code as that of an inlined call, so that an error in it can show the way back.
inline Node within(std::uint32_t inlined_call, Node code) {
  const Type type = code.type;
  return inlined_call == 0 ? std::move(code) : node_of(Op::Block, type, inlined_call, {std::move(code)});
}

}  // namespace devsc::lowering
