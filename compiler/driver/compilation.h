// The front half of the pipeline, as every command uses it: from a file to a network, and on to its closure.
#pragma once

#include <functional>

#include "compiler/check/check.h"
#include "compiler/driver/c_library.h"
#include "compiler/ir/closure.h"
#include "runtime/data/output_file.h"
#include "runtime/host/exit_status.h"
#include "runtime/host/saved_run.h"

namespace devsc {

struct CompileOptions : CheckOptions {
  std::shared_ptr<CLibrary> c_library = {};  // from which to load the model's functions of C, if it is to run here
  bool can_save = false;                     // and resume
  std::shared_ptr<const devs::SavedRun> resumed = {};
  std::string* messages = nullptr;  // takes the diagnostics, in place of standard error
};

// The options that every command takes.
struct ModelOptions {
  std::string path;
  std::string model;
  std::vector<std::string> settings;  // NAME=VALUE
  std::vector<std::string> properties;
  std::string semantics;
  std::string epoch;
  std::vector<std::string> import_folders;
  std::vector<std::string> links;
  std::optional<int> optimisation;
  std::string cpu;

  // Throws devs::InputError for a --set without `=`.
  CompileOptions for_checking() const;
  // With its functions of C.
  CompileOptions for_running() const;
};

// The diagnostics have been printed; the process should end with `status`.
struct CompilationFailed {
  devs::ExitStatus status;
};

class Compilation {
 public:
  enum class Warnings { Show, Hide, HideErrorsToo };
  // Who takes the network. Only the reference interpreter takes it as it was written, without lowering,
  // and only if no run is to be saved.
  enum class Consumer { Codegen, Explorer, Interpreter };

  // Prints the diagnostics. Throws CompilationFailed, or devs::InputError if the file cannot be read.
  explicit Compilation(CompileOptions options, Consumer consumer = Consumer::Codegen,
                       Warnings warnings = Warnings::Show);
  Compilation(const Compilation&) = delete;

  const Program& program() const { return program_; }
  const Network& network() const { return network_; }
  Closure closure(bool traced = false) const;
  // The files that no output may overwrite.
  std::vector<devs::NamedPath> sources_read() const;
  // For a model that is built: reports the functions of C that `library` lacks.
  void find_externs(CLibrary& library, bool may_be_missing) const;

 private:
  std::shared_ptr<Sources> sources_ = std::make_shared<Sources>();
  std::string* messages_;
  Program program_;
  Network network_;
};

// Runs a stage that reports to `diagnostics`, prints them, and throws CompilationFailed if it failed.
void run_stage(Sources& sources, Compilation::Warnings warnings, const std::function<void(Diagnostics&)>& stage,
               std::string* messages = nullptr);

}  // namespace devsc
