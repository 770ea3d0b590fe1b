#include "compiler/lsp/scopes.h"

#include <ranges>

namespace devsc::lsp {
namespace {

using ast::Declaration;

std::optional<Symbol::Kind> kind_of(const Declaration& declared) {
  static const std::map<Declaration::Kind, Symbol::Kind> kinds = {
      {Declaration::Import, Symbol::Import},     {Declaration::Const, Symbol::Constant},
      {Declaration::Let, Symbol::Constant},      {Declaration::State, Symbol::Variable},
      {Declaration::Field, Symbol::Field},       {Declaration::Report, Symbol::Report},
      {Declaration::Enum, Symbol::Enum},         {Declaration::Struct, Symbol::Struct},
      {Declaration::Function, Symbol::Function}, {Declaration::Atomic, Symbol::Model},
      {Declaration::Coupled, Symbol::Model},     {Declaration::Input, Symbol::Input},
      {Declaration::Output, Symbol::Output},     {Declaration::Component, Symbol::Component},
      {Declaration::Process, Symbol::Process},   {Declaration::Property, Symbol::Property}};
  const auto found = kinds.find(declared.kind);
  // `report x;` only names what it reports.
  const bool is_mention = declared.kind == Declaration::Report && !declared.value;
  return found == kinds.end() || declared.name.text.empty() || is_mention ? std::nullopt : std::optional(found->second);
}

void add_named(const Symbol::Members& members, const std::string& name, const Test& test, Symbols& found) {
  for (auto [each, end] = members.equal_range(name); each != end; ++each) {
    if (test(*each->second)) found.push_back(each->second);
  }
}

void add_all(const Symbol::Members& members, const Test& test, Symbols& found) {
  for (const auto& [name, symbol] : members) {
    if (test(*symbol)) found.push_back(symbol);
  }
}

}  // namespace

Symbols members_named(const Symbols& owners, const std::string& name, const Test& test) {
  Symbols found;
  for (const Symbol* owner : owners) add_named(owner->members, name, test, found);
  return found;
}

Symbols all_members(const Symbols& owners, const Test& test) {
  Symbols found;
  for (const Symbol* owner : owners) add_all(owner->members, test, found);
  return found;
}

Symbol& Scopes::add(const Symbol& symbol, Symbol::Members& members) {
  const Location where = symbol.name.where;
  Symbol& added = index_.symbols.try_emplace(where, symbol).first->second;
  index_.mentions.emplace(where, &added);
  members.emplace(added.name.text, &added);
  return added;
}

Symbol& Scopes::declare_local(const ast::Name& name, Symbol::Kind kind) {
  return add({kind, name, module}, inner.back());
}

void Scopes::declare_members_of_enum(const ast::Type& type, Symbol& owner) {
  if (type.kind == ast::Type::Optional) return declare_members_of_enum(type.arguments[0], owner);
  for (std::size_t at = 0; at < type.members.size(); ++at) {
    Symbol& member =
        add({Symbol::Member, type.members[at], module, type.data[at].get(), nullptr, &owner}, owner.members);
    if (type.data[at] == nullptr) continue;
    for (const Declaration& field : type.data[at]->members) declare(field, &member, member.members);
  }
}

void Scopes::declare(const Declaration& declared, const Symbol* owner, Symbol::Members& members) {
  const std::optional<Symbol::Kind> kind = kind_of(declared);
  if (!kind) {
    // The components of a structural `if` or `for` are the model's own, but its constants are local.
    for (const Declaration& member : declared.members) {
      if (member.kind != Declaration::Const) declare(member, owner, members);
    }
    return;
  }
  Symbol& symbol = add({*kind, declared.name, module, &declared, nullptr, owner}, members);
  for (const ast::Name& name : declared.type_parameters)
    add({Symbol::TypeParameter, name, module, nullptr, nullptr, &symbol}, symbol.members);
  for (const ast::Parameter& parameter : declared.parameters) {
    Symbol& added = add({Symbol::Parameter, parameter.name, module, nullptr, &parameter, &symbol}, symbol.members);
    declare_members_of_enum(parameter.type, added);
  }
  if (declared.type) declare_members_of_enum(*declared.type, symbol);
  for (const Declaration& member : declared.members) declare(member, &symbol, symbol.members);
}

void Scopes::declare_module(const Module& declared) {
  module = &declared;
  Symbol::Members& globals = globals_[module];
  for (const Declaration& each : declared.file.declarations) declare(each, nullptr, globals);
}

std::vector<const Module*> Scopes::visible_from(const Module& from) const {
  std::vector<const Module*> modules{&from};
  modules.insert(modules.end(), from.imports.begin(), from.imports.end());
  modules.insert(modules.end(), from.standard_imports.begin(), from.standard_imports.end());
  return modules;
}

Symbols Scopes::find_in(const Module& from, const std::string& name, const Test& test) const {
  Symbols found;
  for (const Module* each : visible_from(from)) {
    if (found.empty()) add_named(globals_.at(each), name, test, found);
  }
  return found;
}

Symbols Scopes::find(const std::string& name, const Test& test) const {
  Symbols found;
  for (const Symbol::Members& members : inner | std::views::reverse) {
    if (found.empty()) add_named(members, name, test, found);
  }
  for (const Symbol::Members* members : outer | std::views::reverse) {
    if (found.empty()) add_named(*members, name, test, found);
  }
  return found.empty() ? find_in(*module, name, test) : found;
}

Symbols Scopes::in_sight(const Test& test) const {
  Symbols found;
  for (const Symbol::Members& members : inner | std::views::reverse) add_all(members, test, found);
  for (const Symbol::Members* members : outer | std::views::reverse) add_all(*members, test, found);
  for (const Module* each : visible_from(*module)) add_all(globals_.at(each), test, found);
  return found;
}

const Module* Scopes::module_of(const Symbol& import) const {
  const auto found = import.module->aliases.find(import.name.text);
  return import.kind != Symbol::Import || found == import.module->aliases.end() ? nullptr : found->second;
}

Symbols Scopes::offered_by(const Symbol& import, const Test& test) const {
  Symbols found;
  if (const Module* imported = module_of(import)) add_all(globals_.at(imported), test, found);
  return found;
}

void Scopes::add_models(const Symbol& component, const ast::Expr& made, Symbols& models, int depth) const {
  if (made.kind == ast::Expr::Call) return add_models(component, made[0], models, depth);
  const std::optional<ast::Type> written = ast::as_model_name(made);
  if (!written) {
    for (const ast::Expr& arm : made.operands) add_models(component, arm, models, depth);
    return;
  }
  const Test is_named = [&](const Symbol& each) {
    return each.kind == Symbol::Model && each.name.text == written->name.text;
  };
  // Of a model that is a parameter, only the default is known.
  for (const Symbol* given : members_named({component.owner}, written->name.text, of_kind(Symbol::Parameter))) {
    if (given->parameter->fallback && depth == 0) add_models(component, *given->parameter->fallback, models, 1);
  }
  for (const Symbol* import : find_in(*component.module, written->module.text, of_kind(Symbol::Import)))
    std::ranges::copy(offered_by(*import, is_named), std::back_inserter(models));
  if (written->module.text.empty())
    std::ranges::copy(find_in(*component.module, written->name.text, is_named), std::back_inserter(models));
}

Symbols Scopes::models_of(const Symbol& component) const {
  Symbols models;
  const Symbol& made = component.array != nullptr ? *component.array : component;
  if (made.kind != Symbol::Component) return models;
  for (const Symbol* namesake : members_named({made.owner}, made.name.text, of_kind(Symbol::Component)))
    add_models(*namesake, *namesake->declaration->value, models, 0);
  return models;
}

}  // namespace devsc::lsp
