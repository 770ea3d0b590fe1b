#include "compiler/lsp/symbols.h"

#include <algorithm>

#include "compiler/lsp/scopes.h"

namespace devsc::lsp {
namespace {

using ast::Declaration;
using ast::Expr;
using ast::Statement;

bool anything(const Symbol&) { return true; }
bool is_callable(const Symbol& symbol) {
  const bool holds_code = symbol.parameter != nullptr && (symbol.parameter->type.kind == ast::Type::Function ||
                                                          symbol.parameter->type.name.text == "model");
  return holds_code || of_kind(Symbol::Function, Symbol::Struct, Symbol::Enum, Symbol::Model)(symbol);
}

class Resolver {
 public:
  Resolver(Index& index, const Observations& observed) : index_(index), scopes_(index) {
    for (const Module& module : observed.modules) scopes_.declare_module(module);
    if (observed.prelude) scopes_.declare_module(*observed.prelude);
    for (const Module& module : observed.modules) {
      if (module.is_standard) continue;
      scopes_.module = &module;
      for (const Declaration& declared : module.file.declarations)
        visit(declared, &module == &observed.modules.front());
    }
  }

 private:
  // What is declared while this exists is forgotten with it.
  struct Block {
    explicit Block(Scopes& all) : scopes(all) { scopes.inner.emplace_back(); }
    Block(const Block&) = delete;
    ~Block() { scopes.inner.pop_back(); }

    Scopes& scopes;
  };

  Symbols mention(const ast::Name& name, Symbols symbols) {
    for (const Symbol* symbol : symbols) index_.mentions.emplace(name.where, symbol);
    return symbols;
  }

  void declare(const ast::Name& name, const Symbol* array = nullptr) {
    if (!name.text.empty() && name.text != "_") scopes_.declare_local(name).array = array;
  }

  // What fits comes first, and then a built-in, and then anything of that name.
  Symbols resolve(const ast::Name& name, const Test& fits, const std::vector<std::string>& built_in,
                  Index::Caret::Position position = Index::Caret::Value) {
    if (name.text == caret_name)
      index_.caret = {name.where, position, scopes_.in_sight(position == Index::Caret::Value ? anything : fits)};
    Symbols found = scopes_.find(name.text, fits);
    if (found.empty() && std::ranges::count(built_in, name.text) > 0) return {};
    if (found.empty()) found = scopes_.find(name.text, anything);
    if (found.empty() && name.text != "_" && checks_names_) index_.unknown.push_back(name);
    return mention(name, found);
  }

  Symbols resolve_member(const ast::Name& name, const Symbols& owners, const Test& fits) {
    if (name.text == caret_name) index_.caret = {name.where, Index::Caret::Member, all_members(owners, fits)};
    return mention(name, members_named(owners, name.text, fits));
  }

  Symbols resolve_offered(const ast::Name& name, const Symbol& import) {
    if (name.text == caret_name)
      index_.caret = {name.where, Index::Caret::Member, scopes_.offered_by(import, anything)};
    return mention(name, scopes_.offered_by(import, [&](const Symbol& each) { return each.name.text == name.text; }));
  }

  Symbols models_of(const Symbols& components) const {
    return components.empty() ? Symbols() : scopes_.models_of(*components[0]);
  }

  Symbols visit(const ast::Type& type) {
    for (const auto* types : {&type.arguments, &type.result}) {
      for (const ast::Type& inner : *types) visit(inner);
    }
    for (const auto& data : type.data) {
      for (std::size_t field = 0; data != nullptr && field < data->members.size(); ++field) visit(data->members[field]);
    }
    if (type.kind != ast::Type::Named) return {};
    const Test is_type = of_kind(Symbol::Struct, Symbol::Enum, Symbol::TypeParameter, Symbol::Model, Symbol::Import);
    if (type.module.text.empty()) return resolve(type.name, is_type, types_, Index::Caret::Type);
    const Symbols import = resolve(type.module, of_kind(Symbol::Import), {});
    return import.empty() ? import : resolve_offered(type.name, *import[0]);
  }

  bool is_value(const Symbol& symbol) const {
    if (symbol.kind == Symbol::Report)
      return member_->kind == Declaration::Report && symbol.name.where < member_->where;
    return (symbol.kind == Symbol::Input && member_->kind == Declaration::Behaviour) ||
           of_kind(Symbol::Constant, Symbol::Variable, Symbol::Local, Symbol::Parameter, Symbol::Field,
                   Symbol::Component)(symbol);
  }

  // Each gives what the expression names, as far as that can be told without types.
  Symbols visit_member(const Expr& expr) {
    const Symbols whole = visit(expr[0]);
    const ast::Name& name = expr.names[0];
    if (!whole.empty() && whole[0]->kind == Symbol::Import) return resolve_offered(name, *whole[0]);
    if (!whole.empty() && whole[0]->kind == Symbol::Enum) return resolve_member(name, whole, anything);
    return resolve_member(name, models_of(whole), [](const Symbol& each) {
      return !of_kind(Symbol::Function, Symbol::Process, Symbol::TypeParameter, Symbol::Enum, Symbol::Property)(each);
    });
  }

  void visit_arguments(const Expr& call, const Symbols& callees) {
    const Test takes = of_kind(Symbol::Parameter, Symbol::Field);
    for (std::size_t at = 0; at < call.names.size(); ++at) {
      if (!call.names[at].text.empty()) resolve_member(call.names[at], callees, takes);
      visit(call[at + 1]);
      if (call[at + 1].text == caret_name && call.names[at].text.empty() && index_.caret)
        index_.caret->labels = all_members(callees, takes);
    }
  }

  Symbols visit_callee(const Expr& callee) {
    return callee.kind == Expr::Name ? resolve({callee.text, callee.where}, is_callable, functions_) : visit(callee);
  }

  void visit_pattern(const Expr& pattern, bool name_binds) {
    if (pattern.kind == Expr::Name && name_binds) return declare({pattern.text, pattern.where});
    if (pattern.kind != Expr::Call || pattern[0].kind == Expr::Name) return void(visit(pattern));
    const Symbols head = visit(pattern[0]);
    const bool binds = head.empty() || head[0]->kind == Symbol::Member;
    for (const Expr& field : std::span(pattern.operands).subspan(1)) visit_pattern(field, binds);
  }

  void visit_loop(const ast::Name& variable, const Expr& source) {
    const Symbols array = visit(source);
    declare(variable, array.empty() || array[0]->kind != Symbol::Component ? nullptr : array[0]);
  }

  Symbols visit(const Expr& expr) {
    if (expr.kind == Expr::Name)
      return resolve({expr.text, expr.where}, [this](const Symbol& each) { return is_value(each); }, values_);
    if (expr.kind == Expr::Member) return visit_member(expr);
    if (expr.kind == Expr::Generic) return visit(*expr.type);
    if (expr.kind == Expr::Dot && expr.text == caret_name) index_.caret = {expr.where, Index::Caret::Member, {}};
    if (expr.kind == Expr::Call) {
      visit_arguments(expr, visit_callee(expr[0]));
    } else if (expr.kind == Expr::Start) {
      visit_arguments(expr, resolve_member({expr[0].text, expr[0].where}, model_, of_kind(Symbol::Process)));
    } else if (expr.kind == Expr::Bind) {
      visit(expr[1]);
      visit_pattern(expr[0], true);
    } else if (expr.kind == Expr::Patterns) {
      for (const Expr& pattern : expr.operands) visit_pattern(pattern, false);
    } else if (expr.kind == Expr::Match) {
      visit(expr[0]);
      for (std::size_t arm = 1; arm + 1 < expr.operands.size(); arm += 2) {
        const Block block(scopes_);
        visit(expr[arm]);
        visit(expr[arm + 1]);
      }
    } else if (expr.kind == Expr::Lambda || expr.kind == Expr::Comprehension) {
      const Block block(scopes_);
      for (std::size_t at = 0; at < expr.names.size(); ++at)
        expr.kind == Expr::Lambda ? declare(expr.names[at]) : visit_loop(expr.names[at], expr[at + 1]);
      visit(expr[0]);
    } else if (!expr.operands.empty()) {
      const Symbols first = visit(expr[0]);
      for (const Expr& operand : std::span(expr.operands).subspan(1)) visit(operand);
      if (expr.kind == Expr::Index) return first;
    }
    return {};
  }

  void visit(const Statement& statement) {
    if (statement.type) visit(*statement.type);
    if (statement.index) visit(*statement.index);
    if (statement.kind == Statement::Emit) resolve_member(statement.name, model_, of_kind(Symbol::Output));
    const bool declares = statement.kind == Statement::Let || statement.kind == Statement::Var;
    if (declares || statement.kind == Statement::Wait) {
      if (!statement.exprs.empty()) visit(statement.exprs[0]);
      return declares ? declare(statement.name) : void();
    }
    const Block block(scopes_);
    // An `if` has a body for each condition, and a `match` one for each but its subject.
    const bool has_arms = statement.kind == Statement::If || statement.kind == Statement::Match;
    const std::size_t before = !has_arms ? statement.exprs.size() : statement.kind == Statement::Match ? 1 : 0;
    for (std::size_t at = 0; at < before; ++at)
      statement.kind == Statement::For ? visit_loop(statement.name, statement.exprs[at])
                                       : void(visit(statement.exprs[at]));
    for (std::size_t at = 0; at < statement.body.size(); ++at) {
      std::optional<Block> arm;
      if (has_arms) arm.emplace(scopes_);
      if (before + at < statement.exprs.size()) visit(statement.exprs[before + at]);
      visit(statement.body[at]);
    }
  }

  Symbols visit(const ast::IndexedName& named, const Test& fits) {
    for (const Expr& index : named.indices) visit(index);
    if (named.name.text == caret_name) index_.caret = {named.name.where, Index::Caret::Member, scopes_.in_sight(fits)};
    return mention(named.name, scopes_.find(named.name.text, fits));
  }

  void visit(const ast::Endpoint& end, bool is_source) {
    const auto is_component = [](const Symbol& each) {
      return each.kind == Symbol::Component || each.array != nullptr;
    };
    if (!end.component) {
      const Test is_port = of_kind(is_source ? Symbol::Input : Symbol::Output);
      visit(end.port, [&](const Symbol& each) { return is_port(each) || is_component(each); });
    } else if (const Symbols models = models_of(visit(*end.component, is_component));
               end.action == ast::Endpoint::New) {
      return visit_arguments(*end.translation, models);
    } else if (end.action == ast::Endpoint::Send) {
      for (const Expr& index : end.port.indices) visit(index);
      resolve_member(end.port.name, models, of_kind(is_source ? Symbol::Output : Symbol::Input));
    }
    if (end.translation) visit(*end.translation);
  }

  void visit_heading(const Declaration& declared) {
    const Declaration::Kind kind = declared.kind;
    for (const ast::Parameter& parameter : declared.parameters) {
      visit(parameter.type);
      if (parameter.fallback) visit(*parameter.fallback);
    }
    if (declared.type) visit(*declared.type);
    for (const ast::Endpoint& source : declared.sources) visit(source, true);
    if (kind == Declaration::Handler) resolve_member(declared.name, model_, of_kind(Symbol::Input));
    if (kind == Declaration::Report && !declared.value)
      resolve_member(declared.name, model_, of_kind(Symbol::Variable, Symbol::Parameter, Symbol::Constant));
    if (kind == Declaration::Coupling) declare(declared.name);
    for (const Expr& expr : declared.exprs) visit(expr);
    if (kind == Declaration::For) visit_loop(declared.name, *declared.value);
    for (const ast::Name& binder : declared.binders) declare(binder);
    for (const ast::Endpoint& target : declared.targets) visit(target, false);
    for (const auto* names : {&declared.selected, &declared.when}) {
      for (const ast::IndexedName& named : *names) visit(named, of_kind(Symbol::Component));
    }
  }

  void visit(const Declaration& declared, bool is_own_file = false) {
    if (declared.kind == Declaration::Import || declared.kind == Declaration::Setting) return;
    const Symbol* symbol = index_.declared_at(declared.name.where);
    const bool has_scope = symbol != nullptr && symbol->declaration == &declared &&
                           of_kind(Symbol::Model, Symbol::Struct, Symbol::Function, Symbol::Process)(*symbol);
    if (scopes_.outer.empty() && scopes_.inner.empty()) is_own_file_ = is_own_file;
    const bool checked_names = checks_names_;
    const bool takes_model =
        std::ranges::count(declared.parameters, "model", [](const auto& each) { return each.type.name.text; }) > 0;
    checks_names_ = checks_names_ || (is_own_file_ && (!declared.type_parameters.empty() || takes_model));
    if (declared.is_model()) model_ = {symbol};
    if (has_scope) scopes_.outer.push_back(&symbol->members);
    {
      const Block block(scopes_);
      member_ = &declared;
      visit_heading(declared);
      if (declared.value && declared.kind != Declaration::For) visit(*declared.value);
      if (declared.body) visit(*declared.body);
      for (const Declaration& member : declared.members) visit(member);
    }
    if (declared.kind == Declaration::Const && symbol == nullptr) declare(declared.name);
    if (has_scope) scopes_.outer.pop_back();
    if (declared.is_model()) model_.clear();
    checks_names_ = checked_names;
  }

  Index& index_;
  Scopes scopes_;
  const std::vector<std::string> values_ = built_in_values(), functions_ = built_in_functions(),
                                 types_ = built_in_types();
  Symbols model_;  // the one around, if any
  const Declaration* member_ = nullptr;
  bool is_own_file_ = false;
  bool checks_names_ = false;
};

}  // namespace

Index::Index(const Observations& observed) {
  const Resolver resolver(*this, observed);
  for (const auto& [use, declaration] : observed.references) {
    if (const Symbol* symbol = declared_at(declaration)) mentions.emplace(use, symbol);
  }
}

const Symbol* Index::declared_at(Location where) const {
  const auto found = symbols.find(where);
  return found == symbols.end() ? nullptr : &found->second;
}

std::pair<Location, Symbols> Index::at(Location place) const {
  std::pair<Location, Symbols> found;
  for (auto each = mentions.lower_bound({{place.file, place.line, 0, 0}, nullptr}); each != mentions.end(); ++each) {
    const auto& [where, symbol] = *each;
    if (where.file != place.file || where.line != place.line || where.column > place.column) break;
    if (place.column > where.column + where.length) continue;
    if (std::exchange(found.first, where) != where) found.second.clear();
    found.second.push_back(symbol);
  }
  return found;
}

}  // namespace devsc::lsp
