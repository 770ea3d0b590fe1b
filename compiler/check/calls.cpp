#include "compiler/check/calls.h"

#include <algorithm>

#include "compiler/check/arguments.h"
#include "compiler/check/builtins.h"
#include "compiler/check/component_access.h"
#include "compiler/check/containers.h"
#include "compiler/check/context.h"
#include "compiler/check/conversions.h"
#include "compiler/check/enums.h"
#include "compiler/check/expressions.h"
#include "compiler/check/externs.h"
#include "compiler/check/lambdas.h"
#include "compiler/check/models.h"
#include "compiler/check/names.h"
#include "compiler/check/optionals.h"
#include "compiler/check/prelude.h"
#include "compiler/check/statements.h"
#include "compiler/check/tasks.h"
#include "compiler/check/types.h"
#include "compiler/check/unknown_names.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {
namespace {

Node call_function(Context& context, const Surroundings& around, const Declaration& declared, const Expr& expr,
                   Type hint, std::optional<Node> self = {}) {
  Callee callee{declared.name.text, around, &declared.parameters, &declared.type_parameters,
                declared.type ? &*declared.type : nullptr};
  Arguments bound = bind_arguments(context, callee, expr, hint);
  const FunctionId function = function_instance(context, callee.around, declared, types_of(bound.values), expr.where);
  return finish_call(context, function, std::move(bound), std::move(self), expr.where);
}

std::vector<ast::Parameter> fields_as_parameters(const Declaration& structure) {
  std::vector<ast::Parameter> fields;
  for (const Declaration& member : structure.members) {
    if (member.kind == Declaration::Field) fields.push_back({member.name, *member.type, {}, false});
  }
  return fields;
}

Node default_field(Type type, std::size_t field, Location where) {
  return indexed(Op::Member, type->fields[field].type, where, field, make_node(Op::Zero, type, where));
}

// `job.with(step = 2)`
Node changed_copy(Context& context, Node original, const StructInstance& instance, const Expr& call) {
  const Type type = original.type;
  std::vector<Node> statements;
  Node copy = declare_temporary(context, std::move(original), statements, true);
  const std::vector<std::string> names = field_names(type);
  std::set<std::string> given;
  for (std::size_t at = 0; at < call.names.size(); ++at) {
    const ast::Name& label = call.names[at];
    if (label.text.empty()) context.fail(call[at + 1].where, Diag::UnnamedField);
    const std::size_t field = std::ranges::find(names, label.text) - names.begin();
    if (field == names.size()) fail_no_member(context, type->name, "field", label, names);
    context.note_reference(label.where, instance.fields[field]->name.where);
    refuse_private(context, label, instance.declaration->where);
    if (!given.insert(label.text).second) context.fail(label.where, Diag::ArgumentTwice, label.text);
    const Type wanted = type->fields[field].type;
    statements.push_back(make_node(Op::Assign, nullptr, label.where,
                                   indexed(Op::Member, wanted, label.where, field, copy),
                                   expect(context, call[at + 1], wanted)));
  }
  copy.where = call.where;
  return value_after(std::move(statements), std::move(copy));
}

Node construct_struct(Context& context, const Global& global, const Expr& expr, Type hint) {
  const Declaration& declared = *global.declaration;
  const std::vector<ast::Parameter> fields = fields_as_parameters(declared);
  ast::Type result{ast::Type::Named, declared.where, {}, declared.name};
  for (const ast::Name& parameter : declared.type_parameters) {
    result.arguments.push_back({ast::Type::Named, parameter.where, {}, parameter});
  }
  Callee callee{declared.name.text, {global.module}, &fields, &declared.type_parameters, &result};
  const auto type = [&] { return struct_type(context, global, callee.around.types, expr.where); };
  if (declared.type_parameters.empty()) type();
  callee.fill = [&](std::size_t field) { return default_field(type(), field, expr.where); };
  Arguments bound = bind_arguments(context, callee, expr, hint);
  return value_after(std::move(bound.prelude), {Op::MakeStruct, type(), expr.where, 0, std::move(bound.values)});
}

Node call_global(Context& context, const Global& global, const Expr& expr, Type hint) {
  const Declaration& declared = *global.declaration;
  if (declared.kind == Declaration::Enum)
    return enum_from_int(context, enum_type(context, {global.module}, *declared.type, declared.name.text), expr);
  if (declared.kind == Declaration::Struct) return construct_struct(context, global, expr, hint);
  return call_function(context, {global.module}, declared, expr, hint);
}

Node call_member(Context& context, const Expr& expr, Type hint) {
  const Expr& base = expr[0][0];
  const ast::Name& name = expr[0].names[0];
  if (const Module* module = alias_of(context, base)) {
    const Global global =
        find_global(context, name, {Declaration::Function, Declaration::Struct, Declaration::Enum}, module);
    if (global.declaration == nullptr) fail_unknown(context, name, Sought::Function, module);
    return call_global(context, global, expr, hint);
  }
  if (const Type type = enum_named_by(context, base); has_data(type)) return enum_member(context, type, name, &expr);
  if (std::optional<Node> counted = port_method(context, expr)) return std::move(*counted);
  if (const std::optional<ComponentPath> component = component_path(context, base)) {
    return array_method(context, *component, expr);
  }
  Node target = check_value(context, base);
  if (is(target.type, Kind::List)) return list_method(context, std::move(target), expr);
  if (is(target.type, Kind::Map)) return map_method(context, std::move(target), expr);
  if (is(target.type, StructForm::Task)) return task_method(context, std::move(target), expr);
  if (target.type == string_type) return string_method(context, std::move(target), expr);
  if (is_optional(target.type)) return optional_method(context, std::move(target), expr);
  std::vector<std::string> methods;
  if (is(target.type, StructForm::Record)) {
    const StructInstance& instance = *context.struct_of.at(target.type);
    if (const Declaration* method = find_method(instance, name.text)) {
      context.note_reference(name.where, method->name.where);
      refuse_private(context, name, method->where);
      Surroundings around = instance.around;
      around.structure = &instance;
      return call_function(context, around, *method, expr, hint, std::move(target));
    }
    if (name.text == "with") return changed_copy(context, std::move(target), instance, expr);
    if (Observations* observed = context.options.observations) observed->structs[name.where] = instance.declaration;
    methods.emplace_back("with");
    for (const Declaration& member : instance.declaration->members) {
      if (member.kind == Declaration::Function) methods.push_back(member.name.text);
    }
  }
  fail_no_member(context, target.type->name, "method", name, methods);
}

}  // namespace

const ast::Declaration* find_method(const StructInstance& instance, const std::string& name) {
  for (const Declaration& member : instance.declaration->members) {
    if (member.kind == Declaration::Function && member.name.text == name) return &member;
  }
  return nullptr;
}

Node own_struct(Context& context, Location where) {
  Node self = context.scope->self.value_or(make_node(Op::Local, context.scope->structure->type, where));
  walk(self, [&](Node& part) { part.where = where; });
  return self;
}

Node finish_call(Context& context, FunctionId function, Arguments bound, std::optional<Node> self, Location where) {
  if (self && !bound.prelude.empty()) {
    // A method's target comes before its arguments, so the temporaries get their values inside the first of them.
    std::vector<Node> assignments;
    for (Node& declaration : bound.prelude) {
      Local& local = context.scope->body->function.locals[declaration.index];
      local.assignable = true;
      assignments.push_back(make_node(Op::Assign, nullptr, where,
                                      indexed(Op::Local, local.type, where, declaration.index),
                                      std::exchange(declaration.operands[0], make_node(Op::Zero, local.type, where))));
    }
    Node& first = *std::ranges::find_if(bound.values,
                                        [&](const Node& value) { return callable_of(context, value.type) == nullptr; });
    first = value_after(std::move(assignments), std::move(first));
  }
  if (self) bound.values.insert(bound.values.begin(), std::move(*self));
  return value_after(std::move(bound.prelude),
                     {Op::Call, context.program[function].result, where, function.index(), std::move(bound.values)});
}

Node construct_record(Context& context, const StructInstance& instance, const Expr& call) {
  const std::vector<ast::Parameter> fields = fields_as_parameters(*instance.declaration);
  Callee callee{instance.declaration->name.text, instance.around, &fields};
  callee.fill = [&](std::size_t field) { return default_field(instance.type, field, call.where); };
  Arguments bound = bind_arguments(context, callee, call, nullptr);
  return value_after(std::move(bound.prelude), {Op::MakeStruct, instance.type, call.where, 0, std::move(bound.values)});
}

Node check_call(Context& context, const Expr& expr, Type hint) {
  const Expr& callee = expr[0];
  if (callee.kind == Expr::Member) return call_member(context, expr, hint);
  if (callee.kind == Expr::Dot) return dotted_member(context, callee, hint, &expr);
  if (callee.kind != Expr::Name)
    context.fail(callee.where, Diag::NotCallable, context.program.sources->text(callee.where));
  const ast::Name name = name_of(callee);

  if (const auto local = context.scope->locals.find(name.text); local != context.scope->locals.end()) {
    if (callable_of(context, local->second.node.type) != nullptr)
      return call_callable(context, *find_value(context, name), expr);
    if (local->second.kind == Binding::Uncaptured && local->second.is_function)
      context.fail(name.where, Diag::NotCapturable, name.text);
  }
  if (const StructInstance* structure = context.scope->structure) {
    if (const Declaration* method = find_method(*structure, name.text)) {
      Surroundings around = structure->around;
      around.structure = structure;
      return call_function(context, around, *method, expr, hint, own_struct(context, expr.where));
    }
  }
  if (const Member* member = context.scope->model == nullptr ? nullptr : context.scope->model->find(name.text)) {
    if (member->kind == Member::Function)
      return call_function(context, context.scope->model->around, *member->declaration, expr, hint);
    if (member->kind == Member::Field && context.scope->model->ir.fields[member->index].is_function) {
      return call_callable(context, own_field(context, member->index, name.where), expr);
    }
  }
  const Global global = find_global(context, name, {Declaration::Function, Declaration::Struct, Declaration::Enum});
  const bool is_function = global.declaration != nullptr && global.declaration->kind == Declaration::Function;
  if (const Type type = is_function ? nullptr : find_enum(context, name)) return enum_from_int(context, type, expr);
  if (global.declaration != nullptr) return call_global(context, global, expr, hint);
  if (std::optional<Node> builtin = call_builtin(context, expr, hint)) return std::move(*builtin);
  if (std::optional<Node> builtin = call_task_builtin(context, expr)) return std::move(*builtin);
  if (context.scope->locals.contains(name.text)) context.fail(name.where, Diag::NotCallable, name.text);
  if (name.text == "len") context.fail(name.where, Diag::MethodNotCalled, "len", "xs.len()");
  fail_unknown(context, name, Sought::Function);
}

FunctionId function_instance(Context& context, const Surroundings& around, const Declaration& declared,
                             const std::vector<Type>& parameters, Location where) {
  std::vector<Type> key = types_of(around.types);
  key.insert(key.end(), parameters.begin(), parameters.end());
  const InstanceKey identity{&declared, around.model, std::move(key)};
  if (const auto known = context.functions.find(identity); known != context.functions.end()) return known->second;

  Surroundings inside = around;
  const bool specialised =
      !declared.type_parameters.empty() || (around.structure != nullptr && !around.types.empty()) ||
      std::ranges::any_of(parameters, [&](Type type) { return callable_of(context, type) != nullptr; });
  if (specialised)
    inside.instantiation = note_instantiation(context, where, generic_name(declared.name.text, around.types));
  const Type result = declared.type ? resolve_type_in(context, inside, *declared.type) : nullptr;
  const FunctionId id = context.functions[identity] = reserve_function(context);
  context.program[id] = {.name = declared.name.text,
                         .where = declared.where,
                         .owner = around.model == nullptr ? ModelId() : around.model->id,
                         .result = result};
  context.pending.emplace_back([&context, inside, &declared, parameters, result, id] {
    if (!inside.instantiation) check_defaults(context, inside, declared, parameters);
    define_function(
        context, inside, declared.name,
        [&] {
          Function& function = context.scope->body->function;
          function.result = result;
          function.is_method = inside.structure != nullptr || is_prelude_method(context, inside, declared);
          if (inside.structure != nullptr) declare_parameter(context, {"", declared.where}, inside.structure->type);
          for (std::size_t at = 0; at < parameters.size(); ++at)
            declare_parameter(context, declared.parameters[at].name, parameters[at]);
          return declared.body ? function_body(context, *declared.body) : extern_body(context, declared);
        },
        id);
  });
  return id;
}

}  // namespace devsc::checking
