// Types, declarations and the members of models.
#include "compiler/support/diagnostics/syntax.h"
#include "compiler/syntax/builder.h"

namespace devsc {

using ast::Declaration;

std::vector<ast::Name> Builder::names(const std::vector<P::NameContext*>& contexts) const {
  std::vector<ast::Name> built;
  built.reserve(contexts.size());
  for (auto* context : contexts) built.push_back(name(context));
  return built;
}

ast::Type Builder::type(P::TypeContext* context) {
  ast::Type built = unmarked_type(context);
  if (context->marks.empty()) return built;
  if (context->marks.size() > 1 || context->marks[0]->getText() == "??") {
    diagnostics_.report(at(context), Diag::OptionalOfOptional, context->getText());
  }
  ast::Type optional{ast::Type::Optional, at(context)};
  optional.arguments.push_back(std::move(built));
  return optional;
}

ast::Type Builder::enum_type(P::EnumMembersContext* context, Location where) {
  ast::Type built{ast::Type::Enum, where};
  for (auto* member : context->enumMember()) {
    built.members.push_back(name(member->name()));
    Declaration data{Declaration::Struct, at(member->name()), built.members.back()};
    for (auto* field : member->enumField()) data.members.push_back(named_value(Declaration::Field, field));
    built.data.push_back(data.members.empty() ? nullptr : std::make_shared<const Declaration>(std::move(data)));
  }
  return built;
}

ast::Type Builder::unmarked_type(P::TypeContext* context) {
  if (auto* members = context->enumMembers()) return enum_type(members, at(context));
  ast::Type built{ast::Type::Named, at(context)};
  if (auto* arguments = context->types()) {
    for (auto* argument : arguments->type()) built.arguments.push_back(type(argument));
  }
  if (context->isFunction != nullptr) {
    built.kind = ast::Type::Function;
    if (context->type() != nullptr) built.result.push_back(type(context->type()));
    return built;
  }
  const std::vector<ast::Name> parts = names(context->name());
  if (parts.size() == 2) built.module = parts.front();
  built.name = parts.back();
  return built;
}

std::optional<ast::Type> Builder::optional_type(P::TypeContext* context) {
  if (context == nullptr) return {};
  return type(context);
}

template <class Context>
Declaration Builder::named_value(Declaration::Kind kind, Context* context) {
  const ast::Name declared = name(context->name());
  return {kind, declared.where, declared, optional_type(context->type()), optional_expression(context->expression())};
}

template <class Context>
Declaration Builder::callable(Declaration::Kind kind, Context* context) {
  Declaration built{kind, at(context->name()), name(context->name())};
  if constexpr (requires { context->typeParameters(); }) {
    if (auto* generic = context->typeParameters()) built.type_parameters = names(generic->name());
  }
  if constexpr (requires { context->parameters(); }) {
    if (context->parameters() == nullptr) return built;
    for (auto* parameter : context->parameters()->parameter()) {
      built.parameters.push_back({name(parameter->name()), type(parameter->type()),
                                  optional_expression(parameter->expression()), parameter->isConst != nullptr});
    }
  }
  return built;
}

Declaration Builder::declaration(P::DeclarationContext* context) {
  if (auto* imported = context->importDecl()) return import(imported);
  if (auto* constant = context->constDecl()) return named_value(Declaration::Const, constant);
  if (auto* declared = context->structDecl()) return structure(declared);
  if (auto* declared = context->enumDecl()) return enumeration(declared);
  if (auto* declared = context->functionDecl()) return function(declared);
  if (auto* declared = context->externDecl()) return extern_function(declared);
  if (auto* declared = context->modelDecl()) return model(declared);
  auto* setting = context->setting();
  return {Declaration::Setting, at(setting), name(setting->which), {}, expression(setting->expression())};
}

Declaration Builder::import(P::ImportDeclContext* context) {
  Declaration built{Declaration::Import, at(context), name(context->alias)};
  if (auto* path = context->STRING()) {
    built.value = string(path->getSymbol());
    return built;
  }
  std::vector<P::NameContext*> parts = context->name();
  std::erase(parts, context->alias);
  ast::Expr dotted{ast::Expr::Name, location_of(file_, parts.front()->start, parts.back()->stop)};
  for (auto* part : parts) dotted.text += (dotted.text.empty() ? "" : ".") + name(part).text;
  built.value = std::move(dotted);
  return built;
}

Declaration Builder::enumeration(P::EnumDeclContext* context) {
  const ast::Name declared = name(context->name());
  ast::Type members = enum_type(context->enumMembers(), declared.where);
  members.name = declared;
  return {Declaration::Enum, declared.where, declared, std::move(members)};
}

Declaration Builder::function(P::FunctionDeclContext* context) {
  Declaration built = callable(Declaration::Function, context);
  built.type = optional_type(context->type());
  built.body = block(context->block());
  return built;
}

Declaration Builder::extern_function(P::ExternDeclContext* context) {
  Declaration built = callable(Declaration::Function, context);
  built.type = optional_type(context->type());
  built.linkage = context->IMPURE() != nullptr ? Declaration::Impure : Declaration::Pure;
  return built;
}

Declaration Builder::structure(P::StructDeclContext* context) {
  Declaration built = callable(Declaration::Struct, context);
  for (auto* inner : context->structMember()) {
    auto* method = inner->functionDecl();
    built.members.push_back(method != nullptr ? function(method) : named_value(Declaration::Field, inner));
  }
  return built;
}

Declaration Builder::model(P::ModelDeclContext* context) {
  Declaration built =
      callable(context->start->getText() == "atomic" ? Declaration::Atomic : Declaration::Coupled, context);
  for (auto* inner : context->atomicMember()) {
    built.members.push_back(member(inner));
    if (inner->reportedState() == nullptr) continue;
    const ast::Name reported = built.members.back().name;
    built.members.push_back({Declaration::Report, reported.where, reported});
  }
  for (auto* inner : context->coupledMember()) built.members.push_back(member(inner));
  return built;
}

Declaration Builder::property(P::QuestionContext* context) {
  Declaration built{Declaration::Property, at(context->name()), name(context->name())};
  for (auto* part : context->expression()) built.exprs.push_back(expression(part));
  return built;
}

Declaration Builder::member(P::SharedMemberContext* context) {
  if (auto* port = context->port()) {
    return named_value(port->which->getText() == "in" ? Declaration::Input : Declaration::Output, port);
  }
  if (auto* declared = context->enumDecl()) return enumeration(declared);
  if (auto* let = context->letDecl()) return named_value(Declaration::Let, let);
  if (auto* report = context->reportDecl()) return named_value(Declaration::Report, report);
  if (auto* declared = context->propertyDecl()) return property(declared->question());
  if (auto* asserted = context->assertion()) {
    return {.kind = Declaration::Assert, .where = at(asserted), .body = assertion(asserted)};
  }
  auto* condition = context->condition();
  return {.kind = condition->which->getText() == "invariant" ? Declaration::Invariant : Declaration::Accepting,
          .where = at(condition),
          .value = expression(condition->expression())};
}

Declaration Builder::member(P::AtomicMemberContext* context) {
  if (auto* shared = context->sharedMember()) return member(shared);
  if (auto* constant = context->constDecl()) return named_value(Declaration::Const, constant);
  if (auto* declared = context->functionDecl()) return function(declared);
  if (auto* state = context->stateDecl()) return named_value(Declaration::State, state);
  if (auto* reported = context->reportedState()) return named_value(Declaration::State, reported->stateDecl());
  if (auto* process = context->process()) {
    Declaration built = callable(Declaration::Process, process);
    built.body = block(process->block());
    return built;
  }
  Declaration built{Declaration::Behaviour, at(context->start), name(context->start)};
  if (auto* handler = context->handler()) {
    built.kind = Declaration::Handler;
    built.name = name(handler->portName);
    built.where = location_of(file_, handler->start, handler->portName->stop);
    built.binders = {name(handler->index), name(handler->value)};
    built.body = block(handler->block());
  } else if (auto* behaviour = context->behaviour()) {
    built.body = block(behaviour->block());
  } else if (auto* order = context->confluentOrder()) {
    const ast::Name word = name(order->name());
    if (word.text != "first") diagnostics_.report(word.where, Diag::Expected, "`first`", "`" + word.text + "`");
  } else if (auto* lifetime = context->lifetime(); lifetime->block() != nullptr) {
    built.body = block(lifetime->block());
  } else {
    built.body = {.kind = ast::Statement::Return, .where = built.where, .exprs = {expression(lifetime->expression())}};
  }
  return built;
}

Declaration Builder::member(P::CoupledMemberContext* context) {
  if (auto* shared = context->sharedMember()) return member(shared);
  if (auto* structural = context->structure()) return member(structural);
  Declaration built{Declaration::Select, at(context)};
  auto* names = &built.selected;
  for (auto* list : context->selectDecl()->indexedNames()) {
    for (auto* named : list->indexedName()) names->push_back(indexed_name(named));
    names = &built.when;
  }
  return built;
}

Declaration Builder::member(P::StructureContext* context) {
  if (auto* constant = context->constDecl()) return named_value(Declaration::Const, constant);
  if (auto* declared = context->componentDecl()) return component(declared);
  if (auto* declared = context->coupling()) return coupling(declared);
  if (auto* loop = context->structuralFor()) {
    Declaration built = group(loop->structureBlock());
    built.kind = Declaration::For;
    built.where = at(loop->start);
    built.name = name(loop->variableName);
    if (loop->index != nullptr) built.binders = {name(loop->index)};
    built.value = range(loop->range());
    return built;
  }
  auto* branches = context->structuralIf();
  Declaration built{
      .kind = Declaration::If, .where = at(branches->start), .exprs = expressions(branches->expression())};
  for (auto* branch : branches->structureBlock()) built.members.push_back(group(branch));
  return built;
}

Declaration Builder::group(P::StructureBlockContext* context) {
  Declaration built{Declaration::Group, at(context->start)};
  for (auto* inner : context->structure()) built.members.push_back(member(inner));
  return built;
}

Declaration Builder::component(P::ComponentDeclContext* context) {
  Declaration built{Declaration::Component, at(context->name()), name(context->name())};
  built.is_dynamic = context->DYNAMIC() != nullptr;
  for (auto* dimension : context->dimension()) {
    built.binders.push_back(name(dimension->name()));
    built.exprs.push_back(range(dimension->range()));
  }
  built.value = expression(context->expression());
  return built;
}

Declaration Builder::coupling(P::CouplingContext* context) {
  Declaration built{
      Declaration::Coupling, at(context), name(context->name()), {}, optional_expression(context->expression())};
  for (auto* source : context->endpoint()) built.sources.push_back(endpoint(source));
  for (auto* written : context->target()) built.targets.push_back(target(written));
  return built;
}

ast::Endpoint Builder::target(P::TargetContext* context) {
  if (context->endpoint() != nullptr) {
    ast::Endpoint built = endpoint(context->endpoint());
    built.translation = optional_expression(context->expression());
    return built;
  }
  ast::Endpoint built{at(context), indexed_name(context->indexedName()), {}, {}, ast::Endpoint::Delete};
  if (context->NEW() == nullptr) return built;
  built.action = ast::Endpoint::New;
  built.translation = call({ast::Expr::Name, at(context->start), "new"}, context->arguments(), at(context));
  return built;
}

ast::Endpoint Builder::endpoint(P::EndpointContext* context) {
  const auto parts = context->indexedName();
  ast::Endpoint built{at(context), {}, indexed_name(parts.back()), {}};
  if (parts.size() == 2) built.component = indexed_name(parts.front());
  return built;
}

ast::IndexedName Builder::indexed_name(P::IndexedNameContext* context) {
  auto* indices = context->indices();
  return {name(context->name()), indices == nullptr ? std::vector<ast::Expr>() : expressions(indices->expression())};
}

}  // namespace devsc
