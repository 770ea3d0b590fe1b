// Typed code: one tree for expressions and statements, with every name, overload and conversion resolved.
// `match`, comprehensions, defaults and named arguments are already lowered to what is here.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "compiler/ir/operations.h"
#include "compiler/ir/primitive.h"
#include "compiler/ir/value.h"
#include "compiler/support/sources.h"

namespace devsc {

using FunctionId = Id<struct FunctionTag>;
using ModelId = Id<struct ModelTag>;

struct Node {
  Op op = Op::Block;
  Type type = nullptr;
  Location where;
  std::uint32_t index = 0;
  std::vector<Node> operands = {};
  ModelId model = {};
  Value value = {};
  bool writes = false;  // evaluating it may change a local, a struct or the state that existed before
  bool waits = false;   // a process may have to wait in it

  const Node& operator[](std::size_t operand) const { return operands[operand]; }

  // The index, for the operations whose rows give it this meaning.
  FunctionId callee() const { return FunctionId(index); }
  Primitive primitive() const { return static_cast<Primitive>(index); }
  Comparison comparison() const { return static_cast<Comparison>(index); }
  TextOperation text_operation() const { return static_cast<TextOperation>(index); }
  Service service() const { return static_cast<Service>(index); }
  bool at_back() const { return index != 0; }
};

// Calls `visit` on every node of a tree, parents first.
template <class Tree, class Visit>
void walk(Tree& node, const Visit& visit) {
  visit(node);
  for (auto& operand : node.operands) walk(operand, visit);
}

inline bool is_path(const Node& node) { return has_trait(node.op, trait::Path); }

// For a pass that has met an operation which the checker or an earlier pass keeps from it.
[[noreturn]] inline void unexpected(const Node& node) {
  throw std::logic_error("the operation " + std::string(info(node.op).name) + " stands where it cannot");
}

// Calls `visit` with each expression that gives `node` its value: the arms of a `?:` or `match`, or else itself.
template <class Tree, class Visit>
void for_each_result(Tree& node, const Visit& visit) {
  if (node.op == Op::Block) return for_each_result(node.operands.back(), visit);
  if (node.op != Op::If && node.op != Op::Match) return visit(node);
  for (std::size_t arm = 1; arm < node.operands.size(); arm += 2) for_each_result(node.operands[arm], visit);
  for_each_result(node.operands.back(), visit);
}

// What a chain of Member, Element and Lookup starts from.
inline const Node& root_of(const Node& node) { return is_path(node) ? root_of(node[0]) : node; }

struct Local {
  std::string name;
  Type type = nullptr;
  bool assignable = false;
  bool is_function = false;  // a parameter that holds a lambda's captures
};

struct Function {
  std::string name;
  Location where;
  ModelId owner = {};  // the model whose fields and ports it sees, if any
  bool is_method = false;
  std::uint32_t parameter_count = 0;  // the first locals; a method's struct is the very first
  std::vector<Local> locals = {};
  Type result = nullptr;
  Node body = {};             // gives its result by Return
  std::uint32_t effects = 0;  // its own and those of all it calls
  bool recursive = false;     // only calls of these count toward the limit on nesting

  bool has(std::uint32_t effect) const { return (effects & effect) != 0; }
};

}  // namespace devsc
