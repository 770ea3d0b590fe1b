// What all parts of the checker share. Each part is a set of functions with a header of its own, and takes this.
#pragma once

#include "compiler/check/nodes.h"
#include "compiler/check/obligation.h"
#include "compiler/check/observations.h"
#include "compiler/check/scope.h"

namespace devsc::checking {

// A declaration at the top of a file.
struct Global {
  const Module* module = nullptr;
  const Declaration* declaration = nullptr;
};

// A model with its type arguments.
struct NamedModel {
  Global global;
  TypeBindings types = {};
};

// What is written, the model that it is in, and its type arguments and parameter types.
using InstanceKey = std::tuple<const void*, const void*, std::vector<Type>>;

struct Context {
  const CheckOptions& options;
  Diagnostics& diagnostics;
  std::deque<Module> modules;
  Program program = {};

  // Where the work stands
  Scope outermost = {};
  Scope* scope = &outermost;
  const char* stack_top = nullptr;
  int nested_declarations = 0;
  std::size_t abandoned_statements = 0;
  std::vector<std::function<void()>> pending = {};
  std::vector<Obligation> obligations = {};
  std::vector<std::pair<FunctionId, Location>> calls_in_patterns = {};
  std::deque<Instantiation> instantiations = {};
  std::deque<Expr> made_up_calls = {};
  std::deque<Declaration> given_properties = {};
  std::set<const ast::Parameter*> open_defaults = {};
  std::set<const Declaration*> open_sizes = {};
  Diagnostics* on_trial = nullptr;  // takes the errors of code that is only tried out, but not those of what it uses

  // What has been made, so that each thing is made once
  std::map<std::string, std::map<std::string, Declaration::Kind>> library_names = {};  // by module
  std::optional<Module> prelude = {};
  std::map<std::pair<Location, std::vector<Type>>, std::pair<Progress, Type>> enums = {};
  std::map<std::pair<Type, std::string>, std::pair<Int, Location>> enum_members = {};
  std::map<const Declaration*, std::map<std::string, const Declaration*>> enums_of_models = {};
  std::map<Type, int> type_depths = {};
  std::map<InstanceKey, StructInstance> structs = {};
  std::map<Type, const StructInstance*> struct_of = {};
  std::map<InstanceKey, FunctionId> functions = {};
  std::map<InstanceKey, FunctionId> defaults = {};
  std::map<InstanceKey, ModelInstance> models = {};
  std::map<InstanceKey, Type> lambdas = {};
  std::map<Type, Callable> callables = {};
  std::map<InstanceKey, Type> model_types = {};
  std::map<Type, NamedModel> model_of = {};
  std::map<std::pair<std::string, Type>, std::uint32_t> loads = {};
  std::map<const Declaration*, std::pair<Progress, std::uint32_t>> constants = {};

  template <class... Arguments>
  Diagnostic& error(Location where, const DiagnosticKind& kind, const Arguments&... arguments) const {
    return with_instantiations(listener().report(where, kind, arguments...));
  }
  template <class... Arguments>
  [[noreturn]] void fail(Location where, const DiagnosticKind& kind, const Arguments&... arguments) const {
    error(where, kind, arguments...);
    throw Abandon();
  }
  // For an editor. A name is known by its place.
  void note_reference(Location name, Location declaration) const {
    if (options.observations != nullptr && name.file) options.observations->references.emplace(name, declaration);
  }
  void note_type(Location name, Type type) const {
    if (options.observations != nullptr && name.file && type != nullptr && !callables.contains(type) &&
        !in_library(name.file))
      options.observations->types[name].emplace(type->name);
  }
  Diagnostics& listener() const { return on_trial != nullptr ? *on_trial : diagnostics; }
  bool in_library(FileId file) const { return file && (*program.sources)[file].origin == Origin::StandardLibrary; }
  Diagnostic& with_instantiations(Diagnostic& diagnostic) const;
};

bool attempt(const std::function<void()>& work);
// Gives the first error of `work`, in place of reporting any.
std::optional<Diagnostic> try_out(Context& context, const std::function<void()>& work);
void work_out_once(Context& context, Progress& progress, const ast::Name& name, const std::function<void()>& work);
[[noreturn]] void fail_index_count(Context& context, Location where, const std::string& name, std::size_t wanted,
                                   std::size_t given);
const Instantiation* note_instantiation(Context& context, Location where, std::string name);
FunctionId reserve_function(Context& context);
// Makes a function whose body `code` gives, in a scope of its own.
FunctionId define_function(Context& context, const Surroundings& around, const ast::Name& name,
                           const std::function<Node()>& code, FunctionId reserved = {});
FunctionId restrict_effects(Context& context, FunctionId function, std::string description, std::uint32_t allowed = 0,
                            std::uint32_t field_limit = UINT32_MAX);

// Makes a fresh scope the current one while this exists.
class Entered {
 public:
  Entered(Context& context, const Surroundings& around, Body* body)
      : scope_{around, body}, current_(context.scope, &scope_) {}

 private:
  Scope scope_;
  Override<Scope*> current_;
};

inline std::vector<Type> types_of(const TypeBindings& bindings) {
  std::vector<Type> types;
  for (const auto& [name, type] : bindings) types.push_back(type);
  return types;
}

inline std::vector<Type> types_of(const std::vector<Node>& nodes) {
  std::vector<Type> types;
  types.reserve(nodes.size());
  for (const Node& node : nodes) types.push_back(node.type);
  return types;
}

inline ast::Name name_of(const ast::Expr& expr) {
  return expr.kind == ast::Expr::Member ? expr.names[0] : ast::Name{expr.text, expr.where};
}

}  // namespace devsc::checking
