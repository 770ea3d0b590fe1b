#include "compiler/driver/compilation.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "compiler/elaborate/elaborate.h"
#include "compiler/flatten/flatten.h"
#include "compiler/ir/verify.h"
#include "compiler/lower/lower.h"
#include "compiler/monitor/monitors.h"
#include "runtime/data/input_error.h"
#include "standard_library.h"

namespace devsc {

CheckOptions ModelOptions::for_checking() const {
  CheckOptions options{path, import_folders, standard_library(), model};
  for (const std::string& setting : settings) {
    const std::size_t sign = setting.find('=');
    if (sign == std::string::npos || sign == 0) throw devs::InputError("--set " + setting + ": expected NAME=VALUE");
    options.settings.emplace_back(setting.substr(0, sign), setting.substr(sign + 1));
  }
  if (!semantics.empty()) options.parallel = semantics == "parallel";
  options.epoch = epoch;
  options.properties = properties;
  return options;
}

void run_stage(Sources& sources, Compilation::Warnings warnings, const std::function<void(Diagnostics&)>& stage) {
  Diagnostics diagnostics(sources);
  bool failed = false;
  try {
    stage(diagnostics);
  } catch (const CompileFailure&) {
    failed = true;
  }
  if (warnings == Compilation::Warnings::Show || (failed && warnings == Compilation::Warnings::Hide)) {
    const std::string text = diagnostics.render(isatty(STDERR_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr);
    std::fputs(text.c_str(), stderr);
  }
  if (failed)
    throw CompilationFailed{diagnostics.blames_command_line() ? devs::ExitStatus::BadInput
                                                              : devs::ExitStatus::CompileError};
}

Compilation::Compilation(CheckOptions options, Consumer consumer, Warnings warnings) {
  options.is_explored = consumer == Consumer::Explorer;
  run_stage(*sources_, warnings, [&](Diagnostics& diagnostics) {
    program_ = check(options, sources_, diagnostics);
    if (!options.is_explored) add_monitors(program_);
    // The tests set it.
    const bool verifies = std::getenv("DEVSC_VERIFY_IR") != nullptr;
    if (verifies) verify_ir(program_, Stage::Checked);
    network_ =
        elaborate(program_, diagnostics, consumer == Consumer::Codegen ? LongLets::LeaveToRun : LongLets::Evaluate, {},
                  consumer == Consumer::Explorer ? DynamicArrays::FirstElements : DynamicArrays::Patterns);
    if (consumer == Consumer::Interpreter) return;
    if (lower(program_, diagnostics) && verifies) verify_ir(program_, Stage::Lowered);
  });
}

std::vector<devs::NamedPath> Compilation::sources_read() const {
  std::vector<devs::NamedPath> paths;
  paths.reserve(program_.files.size());
  for (const std::string& file : program_.files) paths.push_back({"the model's source", file});
  return paths;
}

Closure Compilation::closure(bool traced) const {
  Closure flat;
  run_stage(*sources_, Warnings::Show,
            [&](Diagnostics& diagnostics) { flat = flatten(network_, traced, diagnostics); });
  return flat;
}

}  // namespace devsc
