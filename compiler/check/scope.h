// What the checker knows about declarations, and about the place in the code that it is checking.
#pragma once

#include <functional>
#include <set>

#include "compiler/check/modules.h"

namespace devsc::checking {

using ast::Declaration;
using ast::Expr;
using ast::Statement;

// Thrown once an error is reported, or on meeting something that has already failed, which stops cascades.
struct Abandon {};

using TypeBindings = std::vector<std::pair<std::string, Type>>;

// Why a generic is being checked: a link in the chain back to the user's own line.
struct Instantiation {
  Location where;
  std::string name;
  const Instantiation* parent;
  int depth;
};

// Something that is worked out when it is first needed.
enum class Progress { Waiting, Running, Done, Failed };

struct ModelInstance;
struct StructInstance;

// Everything that gives a name its meaning, but for locals.
struct Surroundings {
  const Module* module = nullptr;
  TypeBindings types = {};
  const ast::Declaration* model_declaration = nullptr;  // whose enums are seen
  ModelInstance* model = nullptr;                       // whose members are seen
  const StructInstance* structure = nullptr;
  const Instantiation* instantiation = nullptr;
};

struct StructInstance {
  const ast::Declaration* declaration;
  Surroundings around;
  Type type = nullptr;
  Progress progress = Progress::Waiting;
  std::vector<const ast::Declaration*> fields = {};
};

// A function as an argument. Its value is a struct of what it captures, and its code is known from that struct's type.
struct Callable {
  FunctionId function;
  bool takes_captures;
  std::vector<Type> parameters;
  Type result;
};

struct ModelInstance {
  struct Member {
    enum Kind { Field, Input, Output, Function, Process, Component };
    Kind kind;
    std::uint32_t index;
    Location where;
    const ast::Declaration* declaration;  // null for a parameter
  };
  struct Lazy {
    const ast::Declaration* declaration = nullptr;
    Progress progress = Progress::Waiting;
  };
  struct Child {
    const ast::Declaration* declaration;
    std::vector<const ast::Declaration*> around;  // each `if` that it stands in, and the arm; the outermost first
    std::vector<ModelInstance*> models = {};      // none if its declaration failed
  };

  const ast::Declaration* declaration;
  Surroundings around;
  ModelId id;
  Model ir;
  std::map<std::string, Member> members = {};
  std::map<std::string, std::uint32_t> report_index = {};
  std::vector<Lazy> fields = {};
  std::vector<Lazy> reports = {};
  std::vector<Child> children = {};
  Progress making = Progress::Waiting;
  std::set<std::string> failed_ports = {};

  const Member* find(const std::string& name) const {
    const auto found = members.find(name);
    return found == members.end() ? nullptr : &found->second;
  }
};

using Member = ModelInstance::Member;

// What a local name stands for.
struct Binding {
  enum Kind { Value, Component, Uncaptured, Failed };

  Kind kind = Value;
  Node node = {};
  std::vector<ModelInstance*> models = {};  // that a Component may be of
  bool capturable = false;
  bool is_const = false;                   // known while compiling, though it is held in a local
  bool is_function = false;                // of an Uncaptured
  std::optional<std::uint32_t> loop = {};  // for the names of a structural `for` over a dynamic array: its Coupling
};

// A function whose code is being made.
struct Body {
  Function function;
  std::map<std::uint32_t, std::string> varying = {};  // locals that stand for parameters which are not `const`
};

// What the code that is being checked is for, which decides what it sees.
enum class Role {
  Code,
  Lifetime,    // `ta`
  BagHandler,  // `external { }` and `confluent { }`
  Making,      // the structure that makes components
  Wiring,      // the structure that couples them
  Coupling,    // a filter, a translation, or a comprehension in the wiring
  Property,    // `invariant`, `accepting` and `property`
  Report,
};

// The loops of a comprehension are no part of the structure that it stands in.
inline Role within_expression(Role role) {
  return role == Role::Making ? Role::Code : role == Role::Wiring ? Role::Coupling : role;
}

struct Scope : Surroundings {
  Body* body = nullptr;
  std::map<std::string, Binding> locals = {};
  std::vector<std::pair<std::string, std::optional<Binding>>> hidden = {};  // what each binding replaced
  std::uint32_t field_limit = UINT32_MAX;                                   // fields from here on have no value yet
  int loop_depth = 0;  // within a `defer`, only its own loops count
  bool in_defer = false;
  std::optional<Node> self = {};  // in a method's lambda, its copy of the struct
  Role role = Role::Code;
  std::uint32_t report_limit = 0;  // in a report: how many of the model's own come before it
  std::set<const ast::Expr*> lifetime_results = {};
  std::vector<std::uint32_t> dynamic_loops = {};  // around this part of the wiring

  bool is_structural() const { return role == Role::Making || role == Role::Wiring; }
  bool sees_bags() const { return role == Role::BagHandler; }
  bool sees_descendants() const { return role == Role::Property || role == Role::Report; }
  bool sees_children() const { return role == Role::Wiring || role == Role::Coupling || sees_descendants(); }

  void bind(const std::string& name, Binding binding) {
    const auto earlier = locals.find(name);
    hidden.emplace_back(name, earlier == locals.end() ? std::nullopt : std::optional(earlier->second));
    locals[name] = std::move(binding);
  }
};

// Names bound while this exists are forgotten with it.
class LocalScope {
 public:
  explicit LocalScope(Scope& scope) : scope_(scope), mark_(scope.hidden.size()) {}
  LocalScope(const LocalScope&) = delete;
  ~LocalScope() {
    for (; scope_.hidden.size() > mark_; scope_.hidden.pop_back()) {
      auto& [name, earlier] = scope_.hidden.back();
      if (earlier) {
        scope_.locals.find(name)->second = std::move(*earlier);
      } else {
        scope_.locals.erase(name);
      }
    }
  }

 private:
  Scope& scope_;
  std::size_t mark_;
};

// Gives a variable another value while this exists.
template <class T>
class Override {
 public:
  Override(T& variable, T value) : variable_(variable), earlier_(std::exchange(variable, std::move(value))) {}
  Override(const Override&) = delete;
  ~Override() { variable_ = std::move(earlier_); }

 private:
  T& variable_;
  T earlier_;
};

}  // namespace devsc::checking
