// Typed code: one tree for expressions and statements, with every name, overload and conversion resolved.
// `match`, comprehensions, defaults and named arguments are already lowered to what is here.
#pragma once

#include <string>
#include <vector>

#include "compiler/ir/value.h"
#include "compiler/support/sources.h"

namespace devsc {

using FunctionId = Id<struct FunctionTag>;
using ModelId = Id<struct ModelTag>;

// X(name): what `index` means (the operands).
// A place is a Local or Field under any number of Member, Element and Lookup. An operation that changes a place takes
// it as its first operand; it evaluates the place's indices, then its other operands, and only then finds the place.
// A component is an int that only Self, Child and ChildAt make.
#define DEVSC_OPS(X)                                                                                                   \
  X(Literal)      /* `value` */                                                                                        \
  X(Zero)         /* the type's zero, with a struct's defaults */                                                      \
  X(Constant)     /* of the program */                                                                                 \
  X(Load)         /* `value` is the file's path */                                                                     \
  X(Local)        /* of the function */                                                                                \
  X(Field)        /* of the running component */                                                                       \
  X(RootArgument) /* root parameter, if the run sets it; else (its value) */                                           \
  X(Member)       /* struct field (struct) */                                                                          \
  X(Element)      /* (list, index) */                                                                                  \
  X(Lookup)       /* (map, key); as the outermost place of an Assign it inserts */                                     \
  X(MakeStruct)   /* (fields...) */                                                                                    \
  X(MakeList)     /* (elements...) */                                                                                  \
  X(MakeMap)      /* (key, value, key, value...) */                                                                    \
  X(Fill)         /* (element, count) */                                                                               \
  X(Primitive)    /* Primitive (operands...) */                                                                        \
  X(Compare)      /* Comparison (left, right) */                                                                       \
  X(Join)         /* (string, string) */                                                                               \
  X(Str)          /* (value) */                                                                                        \
  X(Length)       /* (list or map) */                                                                                  \
  X(Contains)     /* (list or map, element or key) */                                                                  \
  X(Get)          /* (map, key, fallback) */                                                                           \
  X(EndKey)       /* 0 first, 1 last (map) */                                                                          \
  X(Keys)         /* (map) */                                                                                          \
  X(Values)       /* (map) */                                                                                          \
  X(Discrete)     /* (weights) */                                                                                      \
  X(ChooseFrom)   /* (list) */                                                                                         \
  X(Between)      /* (lo, hi) */                                                                                       \
  X(Now)          /* */                                                                                                \
  X(Elapsed)      /* */                                                                                                \
  X(Remaining)    /* */                                                                                                \
  X(Bag)          /* input port ([index in the array]): the list of values that arrived */                             \
  X(BagLength)    /* input port ([index in the array]) */                                                              \
  X(Sum)          /* the Primitive that adds (list) */                                                                 \
  X(Extreme)      /* the Primitive that picks one of two (list) */                                                     \
  X(Call)         /* function (arguments...); a method's first is its struct, a place if it changes it */              \
  X(Self)         /* the running component */                                                                          \
  X(Child)        /* declaration in `model` (component, one index for each dimension...) */                            \
  X(ChildAt)      /* declaration in `model` (component, position in declaration order) */                              \
  X(ChildCount)   /* declaration in `model` (component) */                                                             \
  X(FieldOf)      /* field of `model` (component) */                                                                   \
  X(ReportOf)     /* report of `model` (component) */                                                                  \
  X(Assign)       /* (place, value) */                                                                                 \
  X(Update)       /* Primitive, unless the place is a string, which is joined (place, right operand) */                \
  X(Push)         /* 0 front, 1 back (place, element) */                                                               \
  X(Pop)          /* 0 front, 1 back (place) */                                                                        \
  X(Insert)       /* (place, index, element) */                                                                        \
  X(Remove)       /* (place, index or key) */                                                                          \
  X(Clear)        /* (place) */                                                                                        \
  X(Sort)         /* (place) */                                                                                        \
  X(Block)        /* (statements...); if it has a type, the last is its value */                                       \
  X(Declare)      /* local, alive to the end of its Block (value) */                                                   \
  X(If)           /* (condition, then, else); also `&&`, `||` and `?:` */                                              \
  X(Match)        /* (condition, result)... (otherwise): the result after the first condition that holds */            \
  X(While)        /* (condition, body) */                                                                              \
  X(ForRange)     /* local (lo, hi, body) */                                                                           \
  X(ForEach)      /* local (list, body) */                                                                             \
  X(Break)        /* */                                                                                                \
  X(Continue)     /* */                                                                                                \
  X(Return)       /* ([value]) */                                                                                      \
  X(Assert)       /* (condition, [message]); the message is evaluated only on failure */                               \
  X(Print)        /* (strings...) */                                                                                   \
  X(Emit)         /* output port ([index in the array], [value]) */                                                    \
  X(Keep)         /* */                                                                                                \
  X(Restart)      /* does nothing */                                                                                   \
  X(Stop)         /* */                                                                                                \
  X(Shape)        /* declaration: its elements are about to be made (lo, hi for each dimension...) */                  \
  X(Make)         /* declaration: makes its next element (arguments...) */                                             \
  X(Couple)       /* coupling (source component, its port's index, target component, its port's index, captures...) */ \
  X(Select)       /* SelectKind (Selected...) */                                                                       \
  X(Selected)     /* declaration (its indices; none for all of an array...) */

enum class Op : std::uint8_t {
#define DEVSC_OP_NAME(name) name,
  DEVSC_OPS(DEVSC_OP_NAME)
#undef DEVSC_OP_NAME
};

enum class Comparison : std::uint32_t { Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual };
enum class SelectKind : std::uint32_t { List, Any, Rule };  // a rule's first operand is the winner

struct Node {
  Op op = Op::Block;
  Type type = nullptr;
  Location where;
  std::uint32_t index = 0;
  std::vector<Node> operands = {};
  ModelId model = {};
  Value value = {};
  bool writes = false;  // evaluating it may change a local, a struct or the state that existed before

  const Node& operator[](std::size_t operand) const { return operands[operand]; }
};

// Calls `visit` on every node of a tree, parents first.
template <class Tree, class Visit>
void walk(Tree& node, const Visit& visit) {
  visit(node);
  for (auto& operand : node.operands) walk(operand, visit);
}

inline bool is_path(const Node& node) {
  return node.op == Op::Member || node.op == Op::Element || node.op == Op::Lookup;
}

// What a chain of Member, Element and Lookup starts from.
inline const Node& root_of(const Node& node) { return is_path(node) ? root_of(node[0]) : node; }

enum Effect : std::uint32_t {
  WritesState = 1 << 0,
  Emits = 1 << 1,
  Draws = 1 << 2,  // chance or choice
  ReadsNow = 1 << 3,
  ReadsElapsed = 1 << 4,
  ReadsRemaining = 1 << 5,
  Keeps = 1 << 6,
  Stops = 1 << 7,
  WritesSelf = 1 << 8,  // a method that changes its struct
  OpensWindow = 1 << 9,
  MarksRestart = 1 << 10,
};

struct Local {
  std::string name;
  Type type = nullptr;
  bool assignable = false;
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
