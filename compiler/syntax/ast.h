// The syntax tree: a file as written, with operator precedence applied and nothing else decided.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/support/sources.h"

namespace devsc::ast {

struct Name {
  std::string text;  // empty where a name may be left out, and was
  Location where;
};

struct Declaration;

struct Type {
  enum Kind { Named, Function, Enum, Optional };

  Kind kind = Named;
  Location where;
  Name module = {};  // `q` in `q.Server`
  Name name = {};
  std::vector<Type> arguments = {};  // or a function's parameters, or what an optional holds
  std::vector<Type> result = {};     // a function's; at most one
  std::vector<Name> members = {};
  std::vector<std::shared_ptr<const Declaration>> data = {};  // for each member, a Struct of its Fields, or null
};

struct Expr {
  enum Kind {
    Number,         // `text` as written
    String,         // `text` with its escapes undone
    Keyword,        // `text`: true, false or inf
    Name,           // `text`
    Dot,            // .`text`
    Member,         // (whole).names[0]
    Call,           // (callee, arguments...), with each argument's label in `names`
    Index,          // (whole, indices...)
    Operator,       // `text` (one or two operands)
    Conditional,    // (condition, then, else)
    List,           // (elements...)
    Map,            // (key, value...)
    Fill,           // (element, count)
    Comprehension,  // (element, clauses...); `names` has the variable of each `for`, and is empty for an `if`
    Range,          // (lo, hi)
    Lambda,         // (body), binding `names`
    Match,          // (subject, Patterns, result, Patterns, result...)
    Patterns,       // (patterns...)
    Slice,          // (whole, lo, hi)
    Start,          // (Name of the process, arguments...), with labels as for Call
    Bind,           // (pattern, value): `let pattern = value` as the condition of an If or a While
    Generic,        // `type`: a model's name with type arguments
  };

  Kind kind = Name;
  Location where;
  std::string text = {};
  std::vector<Expr> operands = {};
  std::vector<ast::Name> names = {};
  int depth = 1;
  std::shared_ptr<const Type> type = {};

  const Expr& operator[](std::size_t operand) const { return operands[operand]; }
};

struct Statement {
  enum Kind {
    Block,  // `body`
    Let,    // `name`, `type`, ([value])
    Var,
    Assign,    // `name` is the operator (target, value)
    Evaluate,  // (expression)
    If,        // (conditions...), with a Block in `body` for each, and perhaps one more
    While,     // (condition), `body`
    For,       // `name` (source), `body`
    Match,     // (subject, Patterns...), with a Block in `body` for each Patterns
    Break,
    Continue,
    Return,  // ([value])
    Emit,    // `name`, `index`, ([value])
    Assert,  // (condition, [message])
    Keep,
    Restart,
    Stop,
    Wait,       // (time, [call]): `wait(x);` is `call` instead wherever something named `wait` is declared
    WaitUntil,  // (condition)
    Try,        // `body` is a Block, and then an After or a When for each arm
    After,      // (time), with a Block in `body`
    When,       // (condition), likewise
    Defer,      // a Block in `body`
  };

  Kind kind = Block;
  Location where;
  Name name = {};
  std::optional<Type> type = {};
  std::optional<Expr> index = {};
  std::vector<Expr> exprs = {};
  std::vector<Statement> body = {};
};

struct Parameter {
  Name name;
  Type type;
  std::optional<Expr> fallback;
  bool is_const = false;
};

struct IndexedName {
  Name name;
  std::vector<Expr> indices;
};

// One end of a coupling: `port` or `component.port`, and a target's translation.
// After `new` or `delete` there is only the component, and the arguments of `new` are a Call in `translation`.
struct Endpoint {
  enum Action { Send, New, Delete };

  Location where;
  std::optional<IndexedName> component;
  IndexedName port;
  std::optional<Expr> translation;
  Action action = Send;
};

// Anything that stands in a file, a struct or a model.
struct Declaration {
  enum Kind {
    Import,     // `value` is a String, or a Name with dots in it; `name` is the alias
    Setting,    // `name` is resolution, semantics, until or epoch; `value`
    Const,      // `name`, `type`, `value`
    Let,        // likewise
    State,      // likewise
    Field,      // likewise
    Report,     // likewise
    Enum,       // `name`, `type`
    Struct,     // `name`, `type_parameters`, `members`
    Function,   // `name`, `type_parameters`, `parameters`, `type`; `body`, or else `linkage`
    Atomic,     // `name`, `type_parameters`, `parameters`, `members`
    Coupled,    // likewise
    Input,      // `name`, `type`; `value` is an array's size
    Output,     // likewise
    Assert,     // `body`
    Invariant,  // `value`
    Accepting,  // `value`
    Behaviour,  // `name` is ta, init, output, internal, external or confluent; `body`, unless `external first`
    Handler,    // `name` is the port; `binders` are the index and the value; `body`
    Component,  // `name`; `binders` and `exprs` are the dimensions; `value`; `is_dynamic`
    Coupling,   // `sources`, `targets`; `name` is bound to the value; `value` is the filter
    If,         // `exprs` are the conditions, with a Group in `members` for each, and perhaps one more
    For,        // `name`, `value`, `members`; `binders` has the name of a dynamic array's index, if one is given
    Group,      // `members`
    Select,     // `selected`, `when`
    Process,    // `name`, `parameters`, `body`
    Property,   // `name`; `exprs` are the goal, or the two sides of `leadsto` and perhaps the limit
  };
  enum Linkage { Own, Pure, Impure };

  Kind kind = Group;
  Location where;
  Name name = {};
  std::optional<Type> type = {};
  std::optional<Expr> value = {};
  std::optional<Statement> body = {};
  std::vector<Name> type_parameters = {};
  std::vector<Parameter> parameters = {};
  std::vector<Declaration> members = {};
  std::vector<Name> binders = {};
  std::vector<Expr> exprs = {};
  std::vector<Endpoint> sources = {};
  std::vector<Endpoint> targets = {};
  std::vector<IndexedName> selected = {};
  std::vector<IndexedName> when = {};
  bool is_dynamic = false;
  Linkage linkage = Own;
  Location last = {};  // of one at the top of a file, its last token

  bool is_model() const { return kind == Atomic || kind == Coupled; }
};

// What is left out of a tree, because it could not be read.
struct Losses {
  std::set<std::string> words;
  std::set<std::pair<FileId, std::uint32_t>> lines;
};

struct File {
  FileId id;
  std::vector<Declaration> declarations;
  Losses losses = {};
};

// The model that `Name`, `module.Name` or `Name<...>` would be; nothing for any other expression.
std::optional<Type> as_model_name(const Expr& expr);

// What `devsc dump FILE ast` shows.
std::string to_text(const File& file);

}  // namespace devsc::ast
