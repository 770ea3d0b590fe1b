// Reads a model file and its imports, checks names, types and effects, and gives the typed program.
#pragma once

#include <map>
#include <optional>

#include "compiler/ir/program.h"
#include "compiler/support/diagnostics.h"

namespace devsc {

namespace ast {
struct File;
}
struct Observations;

// The trees of the standard library's modules, by name and by the number that the file had.
using ParsedFiles = std::map<std::pair<std::string, FileId>, std::shared_ptr<const ast::File>>;

struct CheckOptions {
  enum class Settable { None, Listed, All };

  std::string path;
  std::vector<std::string> import_folders;
  std::map<std::string, std::string_view> standard_library;  // each module's text, by a name such as `std.queue`
  std::string model;                                         // empty to find the root
  std::vector<std::pair<std::string, std::string>> settings = {};
  std::vector<std::string> properties = {};  // for the root, each as it would follow the word `property`
  bool is_explored = false;
  std::optional<bool> parallel = {};
  std::string epoch = {};  // in place of the file's own; devs::read_epoch() has taken it
  bool needs_root = true;  // if not, a file that only offers declarations leaves Program::root none

  // Which of the root's parameters a run may set, of those that are not `const`.
  Settable settable = Settable::None;
  std::vector<std::string> listed = {};
  std::size_t columns_of_points = 0;    // so many of the first listed come from --points, and the rest from --sweep
  std::vector<std::string> fixed = {};  // not even if all are

  Disk disk = {};

  // For an editor, which checks again and again, and wants to know more even if there are errors.
  ParsedFiles* parsed = nullptr;
  Observations* observations = nullptr;
};

// Throws CompileFailure after reporting every error, or devs::InputError if the model file cannot be read.
Program check(const CheckOptions& options, const std::shared_ptr<Sources>& sources, Diagnostics& diagnostics);

}  // namespace devsc
