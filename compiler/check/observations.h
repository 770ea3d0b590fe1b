// What the checker finds out that an editor wants to know, and that the syntax tree alone does not say.
#pragma once

#include "compiler/check/modules.h"

namespace devsc {

// Each is by the place of a name as it is written.
struct Observations {
  std::deque<Module> modules;  // the first is the file itself
  std::optional<Module> prelude;
  std::set<std::pair<Location, Location>> references;   // to a member, and that member's declaration
  std::map<Location, std::set<std::string>> types;      // several, in a generic
  std::map<Location, std::vector<std::string>> offers;  // the members that could stand for one that is unknown
  std::map<Location, const ast::Declaration*> structs;  // whose member that would be
};

// The names that need no declaration.
std::vector<std::string> built_in_values();
std::vector<std::string> built_in_functions();
std::vector<std::string> built_in_types();

}  // namespace devsc
