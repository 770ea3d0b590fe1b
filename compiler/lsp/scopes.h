// The declarations of every file, and the names that are in sight at one place.
#pragma once

#include <functional>

#include "compiler/lsp/symbols.h"

namespace devsc::lsp {

using Test = std::function<bool(const Symbol&)>;

template <class... Kinds>
Test of_kind(Kinds... kinds) {
  return [=](const Symbol& symbol) { return ((symbol.kind == kinds) || ...); };
}

Symbols members_named(const Symbols& owners, const std::string& name, const Test& test);
Symbols all_members(const Symbols& owners, const Test& test);

class Scopes {
 public:
  explicit Scopes(Index& index) : index_(index) {}

  // With all its members, but not what its code declares.
  void declare_module(const Module& module);
  // In the innermost scope.
  Symbol& declare_local(const ast::Name& name, Symbol::Kind kind = Symbol::Local);

  // From the inside out. A name may be declared several times, as a component in the arms of an `if` is.
  Symbols find(const std::string& name, const Test& test) const;
  Symbols find_in(const Module& module, const std::string& name, const Test& test) const;
  Symbols in_sight(const Test& test) const;
  Symbols offered_by(const Symbol& import, const Test& test) const;
  const Module* module_of(const Symbol& import) const;

  // That a component, or a loop's variable, may be of.
  Symbols models_of(const Symbol& component) const;

  const Module* module = nullptr;
  std::vector<const Symbol::Members*> outer;  // of the declarations around
  std::vector<Symbol::Members> inner;

 private:
  Symbol& add(const Symbol& symbol, Symbol::Members& members);
  void declare(const ast::Declaration& declared, const Symbol* owner, Symbol::Members& members);
  void declare_members_of_enum(const ast::Type& type, Symbol& owner);
  void add_models(const Symbol& component, const ast::Expr& made, Symbols& models, int depth) const;
  std::vector<const Module*> visible_from(const Module& from) const;

  Index& index_;
  std::map<const Module*, Symbol::Members> globals_;
};

}  // namespace devsc::lsp
