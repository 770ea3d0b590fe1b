#include "compiler/driver/compilation.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "compiler/driver/recipe.h"
#include "compiler/elaborate/elaborate.h"
#include "compiler/flatten/flatten.h"
#include "compiler/ir/verify.h"
#include "compiler/lower/lower.h"
#include "compiler/monitor/monitors.h"
#include "runtime/data/input_error.h"
#include "standard_library.h"

namespace devsc {

CompileOptions ModelOptions::for_running() const {
  CompileOptions options = for_checking();
  options.c_library = std::make_shared<CLibrary>(links);
  return options;
}

CompileOptions ModelOptions::for_checking() const {
  CompileOptions options{{path, import_folders, standard_library(), model}};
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

void run_stage(Sources& sources, Compilation::Warnings warnings, const std::function<void(Diagnostics&)>& stage,
               std::string* messages) {
  Diagnostics diagnostics(sources);
  bool failed = false;
  try {
    stage(diagnostics);
  } catch (const CompileFailure&) {
    failed = true;
  }
  if (warnings == Compilation::Warnings::Show || (failed && warnings == Compilation::Warnings::Hide)) {
    const bool colour = messages == nullptr && isatty(STDERR_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
    const std::string text = diagnostics.render(colour);
    messages != nullptr ? void(*messages += text) : void(std::fputs(text.c_str(), stderr));
  }
  if (failed)
    throw CompilationFailed{diagnostics.blames_command_line() ? devs::ExitStatus::BadInput
                                                              : devs::ExitStatus::CompileError};
}

Compilation::Compilation(CompileOptions options, Consumer consumer, Warnings warnings) : messages_(options.messages) {
  options.is_explored = consumer == Consumer::Explorer;
  const auto make_network = [&](Diagnostics& diagnostics) {
    network_ =
        elaborate(program_, diagnostics, consumer == Consumer::Codegen ? LongLets::LeaveToRun : LongLets::Evaluate, {},
                  consumer == Consumer::Explorer ? DynamicArrays::FirstElements : DynamicArrays::Patterns);
  };
  const auto compile = [&](Diagnostics& diagnostics) {
    program_ = check(options, sources_, diagnostics);
    if (!options.is_explored) add_monitors(program_);
    // The tests set it.
    const bool verifies = std::getenv("DEVSC_VERIFY_IR") != nullptr;
    if (verifies) verify_ir(program_, Stage::Checked);
    if (options.resumed) take_saved_arguments(*options.resumed, program_);
    make_network(diagnostics);
    if (options.c_library) options.c_library->find(program_, diagnostics);
    if (options.c_library && !program_.externs.empty()) {
      options.c_library->load(program_);
      // The run has begun: the evaluator needs the `let`s that compiled code would now find.
      if (consumer != Consumer::Codegen) make_network(diagnostics);
    }
    if (options.can_save) program_.recipe = pack_recipe(options, program_);
    if (options.c_library) std::ranges::copy(options.c_library->paths(), std::back_inserter(program_.files));
    if (consumer == Consumer::Interpreter && !options.can_save) return;
    if (lower(program_, diagnostics) && verifies) verify_ir(program_, Stage::Lowered);
  };
  run_stage(*sources_, warnings, compile, messages_);
}

void Compilation::find_externs(CLibrary& library, bool may_be_missing) const {
  run_stage(
      *sources_, Warnings::Show, [&](Diagnostics& diagnostics) { library.find(program_, diagnostics, may_be_missing); },
      messages_);
}

std::vector<devs::NamedPath> Compilation::sources_read() const {
  std::vector<devs::NamedPath> paths;
  paths.reserve(program_.files.size());
  for (const std::string& file : program_.files) paths.push_back({"the model's source", file});
  return paths;
}

Closure Compilation::closure(bool traced) const {
  Closure flat;
  run_stage(
      *sources_, Warnings::Show, [&](Diagnostics& diagnostics) { flat = flatten(network_, traced, diagnostics); },
      messages_);
  return flat;
}

}  // namespace devsc
