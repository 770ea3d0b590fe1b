// What each name in a file stands for. It is found from the syntax tree, so it holds in code that has errors and in
// generics that nothing uses; the checker adds the members that only a type can tell.
#pragma once

#include "compiler/check/observations.h"

namespace devsc::lsp {

struct Symbol {
  enum Kind {
    Import,
    Constant,
    Variable,
    Local,
    Parameter,
    Field,
    Function,
    Process,
    Struct,
    Enum,
    Member,
    TypeParameter,
    Model,
    Input,
    Output,
    Component,
    Report,
    Property,
  };
  using Members = std::multimap<std::string, const Symbol*>;

  Kind kind;
  ast::Name name;
  const Module* module;
  const ast::Declaration* declaration = nullptr;
  const ast::Parameter* parameter = nullptr;
  const Symbol* owner = nullptr;  // the model, struct, enum or function that it is declared in
  Members members = {};           // its parameters too
  const Symbol* array = nullptr;  // of components, over which a loop's variable goes
};

using Symbols = std::vector<const Symbol*>;

// Stands for the name that is being typed.
inline constexpr std::string_view caret_name = "_caret_";

struct Index {
  explicit Index(const Observations& observed);
  Index(const Index&) = delete;

  // The symbols that the name at or just before this place declares or uses, and that name's place.
  std::pair<Location, Symbols> at(Location place) const;
  const Symbol* declared_at(Location where) const;

  std::map<Location, Symbol> symbols;
  std::set<std::pair<Location, const Symbol*>> mentions;  // declarations too
  std::vector<ast::Name> unknown;                         // in the first file's generics

  // What could stand where caret_name does, if it is there.
  struct Caret {
    enum Position { Value, Type, Member };

    Location where;
    Position position;
    Symbols symbols;
    Symbols labels = {};  // of the call whose argument it begins
  };
  std::optional<Caret> caret;
};

}  // namespace devsc::lsp
