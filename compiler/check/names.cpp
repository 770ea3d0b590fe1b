#include "compiler/check/names.h"

#include <algorithm>

#include "compiler/check/builtins.h"
#include "compiler/check/calls.h"
#include "compiler/check/component_access.h"
#include "compiler/check/context.h"
#include "compiler/check/enums.h"
#include "compiler/check/expressions.h"
#include "compiler/check/lambdas.h"
#include "compiler/check/models.h"
#include "compiler/check/tasks.h"
#include "compiler/check/types.h"
#include "compiler/check/unknown_names.h"
#include "compiler/support/diagnostics/names.h"
#include "compiler/support/diagnostics/structure.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {
namespace {

// The modules of the standard library count as one file.
bool shares_private_names(const Context& context, FileId user, FileId owner) {
  return user == owner || (context.in_library(user) && context.in_library(owner));
}

std::optional<Node> find_member_value(Context& context, const ast::Name& name) {
  if (const StructInstance* structure = context.scope->structure) {
    for (std::size_t field = 0; field < structure->fields.size(); ++field) {
      if (structure->fields[field]->name.text != name.text) continue;
      return indexed(Op::Member, structure->type->fields[field].type, name.where, field,
                     make_node(Op::Local, structure->type, name.where));
    }
  }
  if (context.scope->model == nullptr) return {};
  if (const Member* member = context.scope->model->find(name.text)) {
    if (member->kind == Member::Field && context.scope->model->ir.fields[member->index].is_model)
      context.fail(name.where, Diag::ModelAsValue, name.text);
    if (member->kind == Member::Field) return own_field(context, member->index, name.where);
    if (member->kind == Member::Component) context.fail(name.where, Diag::ComponentAsValue, name.text);
  }
  const auto report = context.scope->model->report_index.find(name.text);
  if (report == context.scope->model->report_index.end() || report->second >= context.scope->report_limit) return {};
  return report_of(context, make_node(Op::Self, int_type, name.where), *context.scope->model, report->second, name);
}

}  // namespace

Global find_global(Context& context, const ast::Name& name, const Wanted& wanted, const Module* only) {
  const auto look_in = [&](const Module* module) -> Global {
    const auto found = module->names.find(name.text);
    const bool visible =
        !name.text.starts_with('_') || shares_private_names(context, context.scope->module->file.id, module->file.id);
    if (found == module->names.end() || !wanted.contains(found->second->kind) || !visible) return {};
    return {module, found->second};
  };
  const Global own = look_in(only != nullptr ? only : context.scope->module);
  if (own.declaration != nullptr || only != nullptr) return own;
  for (const auto* rank : {&context.scope->module->imports, &context.scope->module->standard_imports}) {
    Global found;
    for (const Module* module : *rank) {
      const Global offered = look_in(module);
      if (offered.declaration == nullptr) continue;
      if (found.declaration != nullptr) {
        context.error(name.where, Diag::AmbiguousName, name.text)
            .note(found.declaration->where, "one is here")
            .note(offered.declaration->where, "the other is here");
        throw Abandon();
      }
      found = offered;
    }
    if (found.declaration != nullptr) return found;
  }
  return {};
}

// Whether a local, or a member of the enclosing model or struct, gives this name a value.
bool names_value(Context& context, const std::string& name) {
  if (context.scope->locals.contains(name)) return true;
  if (const ModelInstance* model = context.scope->model) {
    const Member* member = model->find(name);
    const bool is_bag = member != nullptr && member->kind == Member::Input && context.scope->sees_bags();
    return is_bag || (member != nullptr && (member->kind == Member::Field || member->kind == Member::Component)) ||
           (model->report_index.contains(name) && model->report_index.at(name) < context.scope->report_limit);
  }
  return context.scope->structure != nullptr &&
         std::ranges::any_of(context.scope->structure->fields,
                             [&](const Declaration* field) { return field->name.text == name; });
}

bool names_function(Context& context, const ast::Name& name) {
  const Scope& scope = *context.scope;
  const auto local = scope.locals.find(name.text);
  if (local != scope.locals.end() && callable_of(context, local->second.node.type) != nullptr) return true;
  if (scope.structure != nullptr && find_method(*scope.structure, name.text) != nullptr) return true;
  if (const Member* member = scope.model == nullptr ? nullptr : scope.model->find(name.text)) {
    if (member->kind == Member::Function) return true;
    if (member->kind == Member::Field && scope.model->ir.fields[member->index].is_function) return true;
  }
  return find_global(context, name, {Declaration::Function, Declaration::Struct}).declaration != nullptr ||
         find_enum(context, name) != nullptr;
}

const Module* alias_of(Context& context, const Expr& expr) {
  if (expr.kind != Expr::Name || names_value(context, expr.text)) return nullptr;
  const auto found = context.scope->module->aliases.find(expr.text);
  return found == context.scope->module->aliases.end() ? nullptr : found->second;
}

const Module* qualifying_module(Context& context, const ast::Type& type) {
  if (type.module.text.empty()) return nullptr;
  const auto found = context.scope->module->aliases.find(type.module.text);
  if (found == context.scope->module->aliases.end()) fail_unknown(context, type.module, Sought::Import);
  return found->second;
}

std::optional<Node> find_value(Context& context, const ast::Name& name) {
  if (const auto local = context.scope->locals.find(name.text); local != context.scope->locals.end()) {
    const Binding& binding = local->second;
    if (binding.kind == Binding::Failed) throw Abandon();
    if (binding.kind == Binding::Uncaptured) context.fail(name.where, Diag::NotCapturable, name.text);
    if (binding.kind == Binding::Component) context.fail(name.where, Diag::ComponentAsValue, name.text);
    Node node = binding.node;
    walk(node, [&](Node& part) { part.where = name.where; });
    return node;
  }
  if (std::optional<Node> member = find_member_value(context, name)) return member;
  if (const Global global = find_global(context, name, {Declaration::Const}); global.declaration != nullptr) {
    return global_constant(context, global, name.where);
  }
  return builtin_value(name);
}

Node global_constant(Context& context, const Global& global, Location where) {
  const Declaration& declared = *global.declaration;
  auto& entry = context.constants[&declared];
  work_out_once(context, entry.first, {declared.name.text, where}, [&] {
    const Surroundings around{global.module};
    Type type = declared.type ? resolve_type_in(context, around, *declared.type) : nullptr;
    const FunctionId initialiser =
        restrict_effects(context, define_value(context, around, declared.name, *declared.value, type), "a constant");
    refuse_task(context, type, declared.name.where, "a constant");
    context.note_type(declared.name.where, type);
    entry.second = context.program.constants.size();
    context.program.constants.push_back({declared.name.text, type, initialiser});
  });
  return indexed(Op::Constant, context.program.constants[entry.second].type, where, entry.second);
}

Node new_local(Context& context, const std::string& name, Type type, Location where, bool assignable) {
  std::vector<Local>& locals = context.scope->body->function.locals;
  locals.push_back({name, type, assignable});
  return indexed(Op::Local, type, where, locals.size() - 1);
}

Node declare_temporary(Context& context, Node value, std::vector<Node>& statements, bool assignable) {
  Node local = new_local(context, "", value.type, value.where, assignable);
  statements.push_back(indexed(Op::Declare, nullptr, local.where, local.index, std::move(value)));
  return local;
}

Node declare_local(Context& context, const ast::Name& name, Type type, bool assignable) {
  Node local = new_local(context, name.text, type, name.where, assignable);
  if (name.text.empty() || name.text == "_") return local;
  context.note_type(name.where, type);
  refuse_hiding(context, name);
  context.scope->bind(
      name.text,
      {.node = local, .capturable = context.scope->is_structural(), .is_const = context.scope->is_structural()});
  return local;
}

Node declare_parameter(Context& context, const ast::Name& name, Type type) {
  ++context.scope->body->function.parameter_count;
  Node local = new_local(context, name.text, type, name.where);
  context.scope->body->function.locals.back().is_function = callable_of(context, type) != nullptr;
  if (!name.text.empty()) context.note_type(name.where, type);
  if (!name.text.empty() && name.text != "_")
    context.scope->bind(name.text, {.node = local, .capturable = callable_of(context, type) != nullptr});
  return local;
}

void refuse_hiding(Context& context, const ast::Name& name) {
  const auto local = context.scope->locals.find(name.text);
  if (local != context.scope->locals.end() && local->second.kind != Binding::Uncaptured) {
    context.error(name.where, Diag::Hides, name.text, "local or parameter");
  }
  const Member* member = context.scope->model == nullptr ? nullptr : context.scope->model->find(name.text);
  if (member == nullptr || member->kind != Member::Field) return;
  const FieldKind kind = context.scope->model->ir.fields[member->index].kind;
  if (kind == FieldKind::Parameter || kind == FieldKind::State) {
    context.error(name.where, Diag::Hides, name.text, kind == FieldKind::State ? "state variable" : "parameter")
        .note(member->where, "it is declared here");
  }
}

void refuse_private(Context& context, const ast::Name& name, Location declared) {
  const bool from_command_line = (*context.program.sources)[name.where.file].origin == Origin::CommandLine;
  if (name.text.starts_with('_') && !shares_private_names(context, name.where.file, declared.file) &&
      !from_command_line) {
    context.fail(name.where, Diag::PrivateName, name.text);
  }
}

void refuse_duplicates(Context& context, const std::vector<ast::Name>& names) {
  std::map<std::string, Location> seen;
  for (const ast::Name& name : names) {
    const auto [earlier, fresh] = seen.emplace(name.text, name.where);
    if (!fresh && name.text != "_")
      context.error(name.where, Diag::Duplicate, name.text).note(earlier->second, "the first is here");
  }
}

}  // namespace devsc::checking
