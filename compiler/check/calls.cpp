// Calls of functions and methods, struct values, and the instances of functions.
#include <algorithm>

#include "compiler/check/checker.h"

namespace devsc {

using Member = ModelInstance::Member;

const ast::Declaration* Checker::find_method(const StructInstance& instance, const std::string& name) {
  for (const Declaration& member : instance.declaration->members) {
    if (member.kind == Declaration::Function && member.name.text == name) return &member;
  }
  return nullptr;
}

Node Checker::call(const Expr& expr, Type hint) {
  const Expr& callee = expr[0];
  if (callee.kind == Expr::Member) return call_member(expr, hint);
  if (callee.kind != Expr::Name)
    fail(callee.where, Diag::Misplaced, "only a function, a struct or an enum can be called");
  const ast::Name name = name_of(callee);

  if (const auto local = scope_->locals.find(name.text); local != scope_->locals.end()) {
    if (closure_of(local->second.node.type) != nullptr) return call_closure(*find_value(name), expr);
    if (local->second.kind == Binding::Uncaptured && local->second.is_function)
      fail(name.where, Diag::NotCapturable, name.text);
  }
  if (const StructInstance* structure = scope_->structure) {
    if (const Declaration* method = find_method(*structure, name.text)) {
      Surroundings around = structure->around;
      around.structure = structure;
      return call_function(around, *method, expr, hint, make(Op::Local, structure->type, expr.where));
    }
  }
  if (const Member* member = scope_->model == nullptr ? nullptr : scope_->model->find(name.text)) {
    if (member->kind == Member::Function) return call_function(scope_->model->around, *member->declaration, expr, hint);
    if (member->kind == Member::Field && scope_->model->ir.fields[member->index].is_function) {
      return call_closure(own_field(member->index, name.where), expr);
    }
  }
  const Global global = find_global(name, {Declaration::Function, Declaration::Struct, Declaration::Enum});
  const bool is_function = global.declaration != nullptr && global.declaration->kind == Declaration::Function;
  if (const Type type = is_function ? nullptr : find_enum(name)) return enum_from_int(type, expr);
  if (global.declaration != nullptr) return call_global(global, expr, hint);
  if (std::optional<Node> builtin = call_builtin(expr, hint)) return std::move(*builtin);
  if (scope_->locals.contains(name.text))
    fail(name.where, Diag::Misplaced, fmt::format("`{}` is not a function", name.text));
  if (name.text == "len") fail(name.where, Diag::Misplaced, "`len` is a method; write `xs.len()`");
  fail_unknown(name, Sought::Function);
}

Node Checker::enum_from_int(Type type, const Expr& expr) {
  require_arguments(expr, type->name, 1);
  Node member = primitive(Primitive::EnumMember, expr.where, expect(expr[1], int_type),
                          whole(int_type, expr.where, static_cast<Int>(type->fields.size)));
  member.type = type;
  return member;
}

Node Checker::call_global(const Global& global, const Expr& expr, Type hint) {
  const Declaration& declared = *global.declaration;
  if (declared.kind == Declaration::Enum) return enum_from_int(enumeration(*declared.type, declared.name.text), expr);
  if (declared.kind == Declaration::Struct) return construct(global, expr, hint);
  return call_function({global.module}, declared, expr, hint);
}

Node Checker::call_member(const Expr& expr, Type hint) {
  const Expr& base = expr[0][0];
  const ast::Name& name = expr[0].names[0];
  if (const Module* module = alias_of(base)) {
    const Global global = find_global(name, {Declaration::Function, Declaration::Struct, Declaration::Enum}, module);
    if (global.declaration == nullptr) fail_unknown(name, Sought::Function, module);
    return call_global(global, expr, hint);
  }
  if (std::optional<Node> counted = port_method(expr)) return std::move(*counted);
  if (const std::optional<ComponentPath> component = component_path(base)) {
    if (!component->array || name.text != "len") {
      fail(name.where, Diag::Misplaced, "a component has no methods, but for an array's `len()`");
    }
    require_arguments(expr, "len", 0);
    return component_count(*component, expr.where);
  }
  Node target = value(base);
  if (is(target.type, Kind::List)) return list_method(std::move(target), expr);
  if (is(target.type, Kind::Map)) return map_method(std::move(target), expr);
  std::vector<std::string> methods;
  if (is(target.type, Kind::Struct)) {
    const StructInstance& instance = *struct_of_.at(target.type);
    if (const Declaration* method = find_method(instance, name.text)) {
      refuse_private(name, method->where);
      Surroundings around = instance.around;
      around.structure = &instance;
      return call_function(around, *method, expr, hint, std::move(target));
    }
    for (const Declaration& member : instance.declaration->members) {
      if (member.kind == Declaration::Function) methods.push_back(member.name.text);
    }
  }
  fail_no_member(target.type->name, "method", name, methods);
}

Node Checker::call_function(const Surroundings& around, const Declaration& declared, const Expr& expr, Type hint,
                            std::optional<Node> self) {
  Callee callee{declared.name.text, around, &declared.parameters, &declared.type_parameters,
                declared.type ? &*declared.type : nullptr};
  Arguments bound = bind_arguments(callee, expr, hint);
  const FunctionId function = function_instance(callee.around, declared, types_of(bound.values), expr.where);
  if (self && !bound.prelude.empty()) {
    // A method's target comes before its arguments, so the temporaries get their values inside the first argument.
    std::vector<Node> assignments;
    for (Node& declaration : bound.prelude) {
      Local& local = scope_->body->function.locals[declaration.index];
      local.assignable = true;
      assignments.push_back(make(Op::Assign, nullptr, expr.where,
                                 indexed(Op::Local, local.type, expr.where, declaration.index),
                                 std::exchange(declaration.operands[0], make(Op::Zero, local.type, expr.where))));
    }
    bound.values[0] = after(std::move(assignments), std::move(bound.values[0]));
  }
  if (self) bound.values.insert(bound.values.begin(), std::move(*self));
  return after(std::move(bound.prelude),
               {Op::Call, program_[function].result, expr.where, function.index(), std::move(bound.values)});
}

Node Checker::construct(const Global& global, const Expr& expr, Type hint) {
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
  const auto type = [&] { return struct_type(global, callee.around.types, expr.where); };
  if (declared.type_parameters.empty()) type();
  callee.fill = [&](std::size_t field) {
    return indexed(Op::Member, type()->fields[field].type, expr.where, field, make(Op::Zero, type(), expr.where));
  };
  Arguments bound = bind_arguments(callee, expr, hint);
  return after(std::move(bound.prelude), {Op::MakeStruct, type(), expr.where, 0, std::move(bound.values)});
}

FunctionId Checker::function_instance(const Surroundings& around, const Declaration& declared,
                                      const std::vector<Type>& parameters, Location where) {
  std::vector<Type> key = types_of(around.types);
  key.insert(key.end(), parameters.begin(), parameters.end());
  const InstanceKey identity{&declared, around.model, std::move(key)};
  if (const auto known = functions_.find(identity); known != functions_.end()) return known->second;

  Surroundings inside = around;
  const bool specialised = !declared.type_parameters.empty() ||
                           (around.structure != nullptr && !around.types.empty()) ||
                           std::ranges::any_of(parameters, [&](Type type) { return closure_of(type) != nullptr; });
  if (specialised) inside.instantiation = instantiation(where, generic_name(declared.name.text, around.types));
  const Type result = declared.type ? resolve_in(inside, *declared.type) : nullptr;
  const FunctionId id = functions_[identity] = reserve_function();
  program_[id] = {.name = declared.name.text,
                  .where = declared.where,
                  .owner = around.model == nullptr ? ModelId() : around.model->id,
                  .result = result};
  pending_.emplace_back([this, inside, &declared, parameters, result, id] {
    if (!inside.instantiation) check_defaults(inside, declared, parameters);
    define(
        inside, declared.name,
        [&] {
          Function& function = scope_->body->function;
          function.result = result;
          function.is_method = inside.structure != nullptr;
          if (function.is_method) declare_parameter({"", declared.where}, inside.structure->type);
          for (std::size_t at = 0; at < parameters.size(); ++at)
            declare_parameter(declared.parameters[at].name, parameters[at]);
          return function_body(*declared.body);
        },
        id);
  });
  return id;
}

}  // namespace devsc
