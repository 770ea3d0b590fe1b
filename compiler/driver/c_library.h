// What --link names, and the C library: where a model's `extern` functions are.
#pragma once

#include "compiler/driver/tools.h"
#include "compiler/ir/program.h"

namespace devsc {

// Its functions throw devs::InputError if a file cannot be read, compiled or linked.
class CLibrary {
 public:
  explicit CLibrary(std::vector<std::string> paths) : paths_(std::move(paths)) {}

  // Compiles the C sources, and reports each function that is nowhere. It runs none of the user's code.
  void find(const Program& program, Diagnostics& diagnostics, bool may_be_missing = false);
  // Then gives each function its address. What is loaded stays until the process ends.
  void load(Program& program);

  // For the linker, after find() and after the model's own objects.
  std::vector<std::string> link_arguments() const;
  // The first that is a shared library, or empty.
  std::string shared_library() const;
  const std::vector<std::string>& paths() const { return paths_; }

 private:
  void compile(const Program& program);

  std::vector<std::string> paths_;
  ScratchFiles scratch_;
  std::string declarations_;  // that the sources were compiled against
  std::vector<std::string> objects_, archives_, shared_;
  std::set<std::string> defined_;
  bool has_script_ = false;  // of the linker, which might define anything
  void* handle_ = nullptr;
};

}  // namespace devsc
