// Looks names up from the inside out: locals, the model or struct, the file, imports, `std` imports, built-ins.
#include <limits>
#include <numbers>

#include "compiler/check/checker.h"

namespace devsc {

using Member = ModelInstance::Member;

Checker::Global Checker::find_global(const ast::Name& name, const Wanted& wanted, const Module* only) {
  const auto look_in = [&](const Module* module) -> Global {
    const auto found = module->names.find(name.text);
    const bool visible = module == scope_->module || !name.text.starts_with('_');
    if (found == module->names.end() || !wanted.contains(found->second->kind) || !visible) return {};
    return {module, found->second};
  };
  const Global own = look_in(only != nullptr ? only : scope_->module);
  if (own.declaration != nullptr || only != nullptr) return own;
  for (const auto* rank : {&scope_->module->imports, &scope_->module->standard_imports}) {
    Global found;
    for (const Module* module : *rank) {
      const Global offered = look_in(module);
      if (offered.declaration == nullptr) continue;
      if (found.declaration != nullptr) {
        error(name.where, Diag::AmbiguousName, name.text)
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
bool Checker::names_value(const std::string& name) {
  if (scope_->locals.contains(name)) return true;
  if (const ModelInstance* model = scope_->model) {
    const Member* member = model->find(name);
    const bool is_bag = member != nullptr && member->kind == Member::Input && scope_->sees_bags;
    return is_bag || (member != nullptr && (member->kind == Member::Field || member->kind == Member::Component)) ||
           (scope_->report_limit && model->report_index.contains(name) &&
            model->report_index.at(name) < scope_->report_limit);
  }
  return scope_->structure != nullptr && std::ranges::any_of(scope_->structure->fields, [&](const Declaration* field) {
           return field->name.text == name;
         });
}

const Module* Checker::alias_of(const Expr& expr) {
  if (expr.kind != Expr::Name || names_value(expr.text)) return nullptr;
  const auto found = scope_->module->aliases.find(expr.text);
  return found == scope_->module->aliases.end() ? nullptr : found->second;
}

const Module* Checker::qualifier(const ast::Type& type) {
  if (type.module.text.empty()) return nullptr;
  const auto found = scope_->module->aliases.find(type.module.text);
  if (found == scope_->module->aliases.end()) fail_unknown(type.module, Sought::Import);
  return found->second;
}

std::optional<Node> Checker::find_value(const ast::Name& name) {
  if (const auto local = scope_->locals.find(name.text); local != scope_->locals.end()) {
    const Binding& binding = local->second;
    if (binding.kind == Binding::Failed) throw Abandon();
    if (binding.kind == Binding::Uncaptured) fail(name.where, Diag::NotCapturable, name.text);
    if (binding.kind == Binding::Component)
      fail(name.where, Diag::Misplaced, fmt::format("`{}` is a component, not a value", name.text));
    Node node = binding.node;
    walk(node, [&](Node& part) { part.where = name.where; });
    return node;
  }
  if (std::optional<Node> member = find_member_value(name)) return member;
  if (const Global global = find_global(name, {Declaration::Const}); global.declaration != nullptr) {
    return constant(global, name.where);
  }
  return builtin_value(name);
}

std::optional<Node> Checker::find_member_value(const ast::Name& name) {
  if (const StructInstance* structure = scope_->structure) {
    for (std::size_t field = 0; field < structure->fields.size(); ++field) {
      if (structure->fields[field]->name.text != name.text) continue;
      return indexed(Op::Member, structure->type->fields[field].type, name.where, field,
                     make(Op::Local, structure->type, name.where));
    }
  }
  if (scope_->model == nullptr) return {};
  if (const Member* member = scope_->model->find(name.text)) {
    if (member->kind == Member::Field) return own_field(member->index, name.where);
    if (member->kind == Member::Component)
      fail(name.where, Diag::Misplaced, fmt::format("`{}` is a component, not a value", name.text));
  }
  const auto report = scope_->model->report_index.find(name.text);
  if (report == scope_->model->report_index.end() || report->second >= scope_->report_limit) return {};
  return report_of(make(Op::Self, int_type, name.where), *scope_->model, report->second, name);
}

std::optional<Node> Checker::builtin_value(const ast::Name& name) {
  if (name.text == "now") return make(Op::Now, time_type, name.where);
  if (name.text == "elapsed") return make(Op::Elapsed, time_type, name.where);
  if (name.text == "remaining") return make(Op::Remaining, time_type, name.where);
  if (name.text == "tick") return whole(time_type, name.where, 1);
  if (name.text == "pi") return literal(real_type, name.where, Value::of_real(std::numbers::pi));
  if (name.text == "infinity")
    return literal(real_type, name.where, Value::of_real(std::numeric_limits<double>::infinity()));
  return {};
}

Node Checker::constant(const Global& global, Location where) {
  const Declaration& declared = *global.declaration;
  auto& entry = constants_[&declared];
  once(entry.first, {declared.name.text, where}, [&] {
    const Surroundings around{global.module};
    Type type = declared.type ? resolve_in(around, *declared.type) : nullptr;
    const FunctionId initialiser = oblige(define_value(around, declared.name, *declared.value, type), "a constant");
    entry.second = program_.constants.size();
    program_.constants.push_back({declared.name.text, type, initialiser});
  });
  return indexed(Op::Constant, program_.constants[entry.second].type, where, entry.second);
}

Node Checker::new_local(const std::string& name, Type type, Location where, bool assignable) {
  std::vector<Local>& locals = scope_->body->function.locals;
  locals.push_back({name, type, assignable});
  return indexed(Op::Local, type, where, locals.size() - 1);
}

Node Checker::declare_temporary(Node value, std::vector<Node>& statements, bool assignable) {
  Node local = new_local("", value.type, value.where, assignable);
  statements.push_back(indexed(Op::Declare, nullptr, local.where, local.index, std::move(value)));
  return local;
}

Node Checker::declare_local(const ast::Name& name, Type type, bool assignable) {
  Node local = new_local(name.text, type, name.where, assignable);
  if (name.text.empty() || name.text == "_") return local;
  refuse_hiding(name);
  scope_->bind(name.text, {.node = local, .capturable = scope_->structural, .is_const = scope_->structural});
  return local;
}

Node Checker::declare_parameter(const ast::Name& name, Type type) {
  ++scope_->body->function.parameter_count;
  Node local = new_local(name.text, type, name.where);
  if (!name.text.empty() && name.text != "_")
    scope_->bind(name.text, {.node = local, .capturable = closure_of(type) != nullptr});
  return local;
}

void Checker::refuse_hiding(const ast::Name& name) {
  const auto local = scope_->locals.find(name.text);
  if (local != scope_->locals.end() && local->second.kind != Binding::Uncaptured) {
    error(name.where, Diag::Hides, name.text, "local or parameter");
  }
  const Member* member = scope_->model == nullptr ? nullptr : scope_->model->find(name.text);
  if (member == nullptr || member->kind != Member::Field) return;
  const FieldKind kind = scope_->model->ir.fields[member->index].kind;
  if (kind == FieldKind::Parameter || kind == FieldKind::State) {
    error(name.where, Diag::Hides, name.text, kind == FieldKind::State ? "state variable" : "parameter")
        .note(member->where, "it is declared here");
  }
}

void Checker::refuse_private(const ast::Name& name, Location declared) {
  const bool from_command_line = (*program_.sources)[name.where.file].origin == Origin::CommandLine;
  if (name.text.starts_with('_') && name.where.file != declared.file && !from_command_line) {
    fail(name.where, Diag::PrivateName, name.text);
  }
}

void Checker::refuse_duplicates(const std::vector<ast::Name>& names) {
  std::map<std::string, Location> seen;
  for (const ast::Name& name : names) {
    const auto [earlier, fresh] = seen.emplace(name.text, name.where);
    if (!fresh && name.text != "_")
      error(name.where, Diag::Duplicate, name.text).note(earlier->second, "the first is here");
  }
}

}  // namespace devsc
