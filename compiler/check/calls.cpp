#include "compiler/check/calls.h"

#include <algorithm>

#include "compiler/check/arguments.h"
#include "compiler/check/builtins.h"
#include "compiler/check/component_access.h"
#include "compiler/check/context.h"
#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/lambdas.h"
#include "compiler/check/models.h"
#include "compiler/check/names.h"
#include "compiler/check/statements.h"
#include "compiler/check/tasks.h"
#include "compiler/check/types.h"
#include "compiler/check/unknown_names.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {
namespace {

Node enum_from_int(Context& context, Type type, const Expr& expr) {
  require_arguments(context, expr, type->name, 1);
  Node member = primitive(Primitive::EnumMember, expr.where, expect(context, expr[1], int_type),
                          int_literal(int_type, expr.where, static_cast<Int>(type->fields.size)));
  member.type = type;
  return member;
}

Node call_function(Context& context, const Surroundings& around, const Declaration& declared, const Expr& expr,
                   Type hint, std::optional<Node> self = {}) {
  Callee callee{declared.name.text, around, &declared.parameters, &declared.type_parameters,
                declared.type ? &*declared.type : nullptr};
  Arguments bound = bind_arguments(context, callee, expr, hint);
  const FunctionId function = function_instance(context, callee.around, declared, types_of(bound.values), expr.where);
  if (self && !bound.prelude.empty()) {
    // A method's target comes before its arguments, so the temporaries get their values inside the first argument.
    std::vector<Node> assignments;
    for (Node& declaration : bound.prelude) {
      Local& local = context.scope->body->function.locals[declaration.index];
      local.assignable = true;
      assignments.push_back(
          make_node(Op::Assign, nullptr, expr.where, indexed(Op::Local, local.type, expr.where, declaration.index),
                    std::exchange(declaration.operands[0], make_node(Op::Zero, local.type, expr.where))));
    }
    bound.values[0] = value_after(std::move(assignments), std::move(bound.values[0]));
  }
  if (self) bound.values.insert(bound.values.begin(), std::move(*self));
  return value_after(std::move(bound.prelude), {Op::Call, context.program[function].result, expr.where,
                                                function.index(), std::move(bound.values)});
}

Node construct_struct(Context& context, const Global& global, const Expr& expr, Type hint) {
  const Declaration& declared = *global.declaration;
  // The fields as parameters.
  std::vector<ast::Parameter> fields;
  for (const Declaration& member : declared.members) {
    if (member.kind == Declaration::Field) fields.push_back({member.name, *member.type, {}, false});
  }
  ast::Type result{ast::Type::Named, declared.where, {}, declared.name};
  for (const ast::Name& parameter : declared.type_parameters) {
    result.arguments.push_back({ast::Type::Named, parameter.where, {}, parameter});
  }
  Callee callee{declared.name.text, {global.module}, &fields, &declared.type_parameters, &result};
  const auto type = [&] { return struct_type(context, global, callee.around.types, expr.where); };
  if (declared.type_parameters.empty()) type();
  callee.fill = [&](std::size_t field) {
    return indexed(Op::Member, type()->fields[field].type, expr.where, field, make_node(Op::Zero, type(), expr.where));
  };
  Arguments bound = bind_arguments(context, callee, expr, hint);
  return value_after(std::move(bound.prelude), {Op::MakeStruct, type(), expr.where, 0, std::move(bound.values)});
}

Node call_global(Context& context, const Global& global, const Expr& expr, Type hint) {
  const Declaration& declared = *global.declaration;
  if (declared.kind == Declaration::Enum)
    return enum_from_int(context, enum_type(context, *declared.type, declared.name.text), expr);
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
  if (std::optional<Node> counted = port_method(context, expr)) return std::move(*counted);
  if (const std::optional<ComponentPath> component = component_path(context, base)) {
    if (!component->array || name.text != "len") {
      context.fail(name.where, Diag::Misplaced, "a component has no methods, but for an array's `len()`");
    }
    require_arguments(context, expr, "len", 0);
    return component_count(context, *component, expr.where);
  }
  Node target = check_value(context, base);
  if (is(target.type, Kind::List)) return list_method(context, std::move(target), expr);
  if (is(target.type, Kind::Map)) return map_method(context, std::move(target), expr);
  if (is(target.type, StructForm::Task)) return task_method(context, std::move(target), expr);
  std::vector<std::string> methods;
  if (is(target.type, Kind::Struct)) {
    const StructInstance& instance = *context.struct_of.at(target.type);
    if (const Declaration* method = find_method(instance, name.text)) {
      refuse_private(context, name, method->where);
      Surroundings around = instance.around;
      around.structure = &instance;
      return call_function(context, around, *method, expr, hint, std::move(target));
    }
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

Node check_call(Context& context, const Expr& expr, Type hint) {
  const Expr& callee = expr[0];
  if (callee.kind == Expr::Member) return call_member(context, expr, hint);
  if (callee.kind != Expr::Name)
    context.fail(callee.where, Diag::Misplaced, "only a function, a struct or an enum can be called");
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
      return call_function(context, around, *method, expr, hint, make_node(Op::Local, structure->type, expr.where));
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
  if (context.scope->locals.contains(name.text))
    context.fail(name.where, Diag::Misplaced, fmt::format("`{}` is not a function", name.text));
  if (name.text == "len") context.fail(name.where, Diag::Misplaced, "`len` is a method; write `xs.len()`");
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
          function.is_method = inside.structure != nullptr;
          if (function.is_method) declare_parameter(context, {"", declared.where}, inside.structure->type);
          for (std::size_t at = 0; at < parameters.size(); ++at)
            declare_parameter(context, declared.parameters[at].name, parameters[at]);
          return function_body(context, *declared.body);
        },
        id);
  });
  return id;
}

}  // namespace devsc::checking
