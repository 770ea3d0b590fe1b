// The checker's state and its parts, one source file to each.
#pragma once

#include "compiler/check/effects.h"
#include "compiler/check/nodes.h"
#include "compiler/check/scope.h"

namespace devsc {

class Checker {
 public:
  Checker(const CheckOptions& options, const std::shared_ptr<Sources>& sources, Diagnostics& diagnostics);
  Program run();

 private:
  using Expr = ast::Expr;
  using Declaration = ast::Declaration;

  // check.cpp: the order of work, and errors
  void check_declaration(const Module& module, const Declaration& declared);
  void finish_pending();
  template <class... Arguments>
  Diagnostic& error(Location where, Diag id, const Arguments&... arguments) {
    return with_instantiations(diagnostics_.report(where, id, arguments...));
  }
  template <class... Arguments>
  [[noreturn]] void fail(Location where, Diag id, const Arguments&... arguments) {
    error(where, id, arguments...);
    throw Abandon();
  }
  [[noreturn]] void fail_index_count(Location where, const std::string& name, std::size_t wanted, std::size_t given);
  Diagnostic& with_instantiations(Diagnostic& diagnostic);
  static bool attempt(const std::function<void()>& work);
  void once(Progress& progress, const ast::Name& name, const std::function<void()>& work);
  const Instantiation* instantiation(Location where, std::string name);
  FunctionId reserve_function();
  // Makes a function whose body `code` gives, in a scope of its own.
  FunctionId define(const Surroundings& around, const ast::Name& name, const std::function<Node()>& code,
                    FunctionId reserved = {});
  // Likewise for a function that returns one expression; sets `type` if it is null.
  FunctionId define_value(const Surroundings& around, const ast::Name& name, const Expr& value, Type& type,
                          const std::function<void()>& prepare = {});
  FunctionId oblige(FunctionId function, std::string description, std::uint32_t allowed = 0,
                    std::uint32_t field_limit = UINT32_MAX);

  // root.cpp
  const Declaration* find_root();
  void check_root(const Declaration& root);
  Expr setting_expression(const ast::Parameter& parameter, const std::string& given);

  // names.cpp
  struct Global {
    const Module* module = nullptr;
    const Declaration* declaration = nullptr;
  };
  using Wanted = std::set<Declaration::Kind>;
  Global find_global(const ast::Name& name, const Wanted& wanted, const Module* only = nullptr);
  const Module* alias_of(const Expr& expr);
  const Module* qualifier(const ast::Type& type);
  bool names_value(const std::string& name);
  std::optional<Node> find_value(const ast::Name& name);
  std::optional<Node> find_member_value(const ast::Name& name);
  std::optional<Node> builtin_value(const ast::Name& name);
  Node constant(const Global& global, Location where);
  Node new_local(const std::string& name, Type type, Location where, bool assignable = false);
  Node declare_temporary(Node value, std::vector<Node>& statements, bool assignable = false);
  Node declare_local(const ast::Name& name, Type type, bool assignable = false);
  Node declare_parameter(const ast::Name& name, Type type);
  void refuse_hiding(const ast::Name& name);
  void refuse_private(const ast::Name& name, Location declared);
  void refuse_duplicates(const std::vector<ast::Name>& names);

  // unknown_names.cpp
  enum class Sought { Value, Constant, Function, Type, Model, Import };
  [[noreturn]] void fail_unknown(const ast::Name& name, Sought sought, const Module* only = nullptr);
  std::vector<const Module*> visible_modules(const Module* only) const;
  void refuse_other_kind(const ast::Name& name, Sought sought, const Module* only);
  std::vector<std::string> candidates(Sought sought, const Module* only) const;
  [[noreturn]] void fail_reads_report(const ast::Name& name);
  [[noreturn]] void fail_no_member(const std::string& whole, const char* what, const ast::Name& name,
                                   const std::vector<std::string>& candidates);

  // types.cpp
  Type resolve(const ast::Type& type);
  Type resolve_in(const Surroundings& around, const ast::Type& type);
  Type find_enum(const ast::Name& name, const Module* only = nullptr);
  Type enumeration(const ast::Type& type, const std::string& name);
  Type list_of(Type element, Location where);
  Type map_of(Type key, Type value, Location where);
  Type struct_type(const Global& global, const TypeBindings& types, Location where);
  void define_struct(StructInstance& instance);
  Type add_struct(const std::string& name, const std::vector<std::pair<std::string, Type>>& fields, Location where);
  TypeBindings type_arguments(const Declaration& generic, const ast::Type& written);
  void note_depth(Type type, const std::vector<Type>& arguments, Location where);
  void require_ordered(Type type, Location where);
  static std::string generic_name(const std::string& name, const TypeBindings& types);

  // conversions.cpp
  static bool is_open(const Node& node);
  static bool needs_hint(const Expr& expr);
  static bool converts(const Node& node, Type type);
  Node convert(Node node, Type type);
  Node expect(const Expr& expr, Type type);
  std::vector<Node> unify(const std::vector<const Expr*>& exprs, Type hint);
  [[noreturn]] void fail_mismatch(const Node& node, Type type);
  void require_constant(const Node& node, const std::string& what);

  // expressions.cpp. `hint` settles only what the expression leaves open.
  Node value(const Expr& expr, Type hint = nullptr);
  Node expression(const Expr& expr, Type hint);
  Node member(const Expr& expr);
  Node enum_member(Type type, const ast::Name& name);
  Node index(const Expr& expr);
  Node operation(const Expr& expr, Type hint);
  Node comparison(const Expr& expr);
  const PrimitiveInfo& overload(const std::string& spelling, std::vector<Node>& operands, Type hint, Location where);
  Node list_literal(const Expr& expr, Type element_hint);
  Node map_literal(const Expr& expr, Type hint);
  // A comprehension, whose elements go into a result that `start` and `add` make.
  Node accumulate(const Expr& comprehension, Type element_hint, const std::function<Node(Type element)>& start,
                  const std::function<Node(Node result, Node element)>& add);

  // match.cpp
  Node match_expression(const Expr& expr, Type hint);
  Node match(const Expr& subject, const std::vector<const Expr*>& arms, Location where,
             const std::function<std::vector<Node>()>& results);
  std::optional<Value> known_value(const Node& node) const;

  // arguments.cpp
  struct Callee {
    std::string name;
    Surroundings around;
    const std::vector<ast::Parameter>* parameters;
    const std::vector<ast::Name>* type_parameters = nullptr;  // those to infer
    const ast::Type* result = nullptr;
    bool is_model = false;
    // What stands for a parameter that has neither an argument nor a default.
    std::function<Node(std::size_t parameter)> fill = {};
    // Applied to each parameter's final value.
    std::function<Node(std::size_t parameter, Node value)> wrap = {};
  };
  struct Arguments {
    std::vector<Node> prelude;  // declares temporaries
    std::vector<Node> values;   // in the order of the parameters
  };
  class Inference;
  Arguments bind_arguments(Callee& callee, const Expr& call, Type hint);
  std::vector<const Expr*> match_arguments(const Callee& callee, const Expr& call);
  Node check_argument(const Expr& given, const ast::Type& type, Inference& inference);
  void check_defaults(const Surroundings& around, const Declaration& declared, const std::vector<Type>& parameters);
  Node default_argument(const Callee& callee, std::size_t parameter, const std::vector<Node>& earlier);

  // calls.cpp
  Node call(const Expr& expr, Type hint);
  Node call_member(const Expr& expr, Type hint);
  Node call_global(const Global& global, const Expr& expr, Type hint);
  Node call_function(const Surroundings& around, const Declaration& declared, const Expr& expr, Type hint,
                     std::optional<Node> self = {});
  Node enum_from_int(Type type, const Expr& expr);
  Node construct(const Global& global, const Expr& expr, Type hint);
  FunctionId function_instance(const Surroundings& around, const Declaration& declared,
                               const std::vector<Type>& parameters, Location where);
  static const Declaration* find_method(const StructInstance& instance, const std::string& name);

  // closures.cpp
  Node function_argument(const Expr& given, const std::vector<Type>& parameters, std::optional<Type> result);
  Node lambda(const Expr& expr, const std::vector<Type>& parameters, std::optional<Type> result);
  Node named_function(const Global& global, const Expr& given, const std::vector<Type>& parameters,
                      std::optional<Type> result);
  Node call_closure(Node function, const Expr& expr);
  Type unknown_function(const Surroundings& around, const ast::Type& type);
  Type add_closure(Type captures, BoundLambda closure);
  std::vector<Type> parameter_types(const Surroundings& around, const Declaration& declared);
  static void collect_names(const Expr& expr, std::map<std::string, Location>& names);
  const BoundLambda* closure_of(Type type) const;

  // builtins.cpp
  std::optional<Node> call_builtin(const Expr& expr, Type hint);
  Node reduce(const Expr& expr, Type hint);
  Node load(const Expr& expr, Type hint);
  Node method(Op op, Type result, std::uint32_t index, Node target, const Expr& call,
              const std::vector<Type>& parameters);
  Node list_method(Node list, const Expr& expr);
  Node map_method(Node map, const Expr& expr);
  void require_arguments(const Expr& call, const std::string& name, std::size_t count);

  // statements.cpp
  Node statement(const ast::Statement& written);
  Node block(const ast::Statement& written);
  Node variable(const ast::Statement& written);
  Node assignment(const ast::Statement& written);
  Node branches(const std::vector<Expr>& conditions, std::size_t count, Location where,
                const std::function<Node(std::size_t)>& branch);
  Node loop(const ast::Name& variable, const Expr& source, const std::function<Node()>& body);
  Node return_statement(const ast::Statement& written);
  Node emit(const ast::Statement& written);
  Node function_body(const ast::Statement& written);

  // models.cpp
  ModelInstance& model_instance(const Global& global, const TypeBindings& types, const std::vector<Type>& parameters,
                                Location where);
  void declare_members(ModelInstance& model, const std::vector<Type>& parameters);
  void declare_member(ModelInstance& model, const ast::Name& name, ModelInstance::Member::Kind kind, std::size_t index,
                      const Declaration* declared);
  void declare_components(ModelInstance& model, const Declaration& group, bool conditional, bool looped);
  void check_model(ModelInstance& model);
  void check_field(ModelInstance& model, std::uint32_t index);
  void check_report(ModelInstance& model, std::uint32_t index);
  void check_behaviour(ModelInstance& model, const Declaration& declared);
  void check_handler(ModelInstance& model, const Declaration& declared);
  void check_member(ModelInstance& model, const Declaration& member);
  Type field_type(ModelInstance& model, std::uint32_t index, Location where);
  Node own_field(std::uint32_t index, Location where);
  Node port_length(const ModelInstance::Member& port, Location where);
  std::uint32_t find_port(const ModelInstance& model, const ast::Name& name, bool output, const char* wrong_way);

  // components.cpp: components as code sees them
  struct ComponentPath {
    Node node;  // the component, or an array's parent
    ModelInstance* model;
    std::optional<std::uint32_t> array = {};  // the declaration, in `model`
  };
  std::optional<ComponentPath> component_path(const Expr& expr, bool shape_only = false);
  ComponentPath child_path(ComponentPath parent, std::uint32_t declaration, const ast::Name& name, Location where);
  ComponentPath element_path(ComponentPath array, std::span<const Expr> indices, Location where, bool shape_only);
  ModelInstance& child_model(ModelInstance& parent, std::uint32_t declaration);
  Node size_elsewhere(const Declaration& array, Location where, const std::function<Node()>& size);
  void require_children(Location where);
  Node component_count(const ComponentPath& array, Location where);
  Node component_member(const ComponentPath& component, const ast::Name& name);
  Node report_of(Node component, ModelInstance& model, std::uint32_t report, const ast::Name& name);
  void refuse_port_array(const Expr& source);
  std::optional<Node> port_method(const Expr& call);
  std::optional<Node> bag(const Expr& expr, Op op);

  // structure.cpp
  void check_making(ModelInstance& model);
  void check_wiring(ModelInstance& model);
  Node structure(const Declaration& group, bool making);
  Node constant_expression(const Expr& expr, Type type, const std::string& what);
  Node make_component(const Declaration& declared);
  std::pair<Node, Node> dimension(const Declaration& component, std::size_t dimension);
  Global find_model(const ast::Type& type);
  Node select(const Declaration& declared);
  std::uint32_t find_child(const ast::Name& name);

  // couplings.cpp
  struct End {
    PortRef ref;
    const Port* port;
    Node component;
    Node index;
  };
  Node couple(const Declaration& declared);
  End coupling_end(const ast::Endpoint& written, bool source);
  Node couple_pair(const Declaration& declared, const End& source, const ast::Endpoint& written);

  const CheckOptions& options_;
  Diagnostics& diagnostics_;
  Program program_;
  std::deque<Module> modules_;
  Scope outermost_;
  Scope* scope_ = &outermost_;
  const char* stack_top_ = nullptr;
  int nested_declarations_ = 0;
  std::size_t abandoned_statements_ = 0;

  std::vector<std::function<void()>> pending_;
  std::vector<Obligation> obligations_;
  std::deque<Instantiation> instantiations_;
  std::deque<Expr> setting_calls_;
  std::set<const ast::Parameter*> open_defaults_;
  std::set<const Declaration*> open_sizes_;

  using InstanceKey = std::tuple<const void*, const void*, std::vector<Type>>;
  std::map<Location, Type> enums_;
  std::map<std::pair<Type, std::string>, Int> enum_members_;
  std::map<const Declaration*, std::map<std::string, const Declaration*>> enums_of_models_;
  std::map<Type, int> type_depths_;
  std::map<InstanceKey, StructInstance> structs_;
  std::map<Type, const StructInstance*> struct_of_;
  std::map<InstanceKey, FunctionId> functions_;
  std::map<InstanceKey, ModelInstance> models_;
  std::map<InstanceKey, Type> lambdas_;
  std::map<Type, BoundLambda> closures_;
  std::map<std::pair<std::string, Type>, std::uint32_t> loads_;
  std::map<const Declaration*, std::pair<Progress, std::uint32_t>> constants_;
};

// Makes a fresh scope the current one while this exists.
class Entered {
 public:
  Entered(Scope*& current, const Surroundings& around, Body* body) : scope_{around, body}, current_(current, &scope_) {}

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

}  // namespace devsc
