// Finds, reads and parses a file and all that it imports.
#pragma once

#include <deque>

#include "compiler/check/check.h"
#include "compiler/syntax/ast.h"

namespace devsc {

struct Module {
  ast::File file;
  std::map<std::string, const ast::Declaration*> names = {};
  std::vector<const Module*> imports = {};
  std::vector<const Module*> standard_imports = {};
  std::map<std::string, const Module*> aliases = {};
  std::map<Location, FileId> imported_at = {};
  bool is_standard = false;
};

// The first is the file named on the command line. After a syntax error they hold what could be read, and the
// diagnostics drop the errors that may follow from it.
std::deque<Module> load_modules(const CheckOptions& options, Diagnostics& diagnostics);

// Only the compiler and the standard library can use such a module.
inline bool is_hidden_module(std::string_view name) { return name.starts_with("std._"); }
// For a hidden module that has no imports.
Module load_hidden_module(const std::string& name, const CheckOptions& options, Diagnostics& diagnostics);

// Throws devs::InputError.
FileId read_source(const std::string& path, Diagnostics& diagnostics);

// Applies `resolution`, `semantics` and `until` to the program.
void apply_settings(const std::deque<Module>& modules, const CheckOptions& options, Program& program,
                    Diagnostics& diagnostics);

}  // namespace devsc
