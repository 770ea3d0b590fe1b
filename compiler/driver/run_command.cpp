// devsc run
#include <cctype>
#include <set>

#include "compiler/codegen/codegen.h"
#include "compiler/driver/commands.h"
#include "compiler/interpret/interpret.h"
#include "compiler/ir/signature.h"
#include "runtime/host/host.h"

namespace devsc {
namespace {

struct RunCommand {
  devs::RunOptions options;
  std::string engine = "native";
};

// The root's parameters of type `time`. None if the model has errors, which compiling it will report.
std::set<std::string> time_parameters(CheckOptions options) {
  // A file's contents suit any type, and checking does not read them.
  for (const std::string& name : options.listed) options.settings.emplace_back(name, "@unread.json");
  const auto sources = std::make_shared<Sources>();
  Diagnostics unshown(*sources);
  std::set<std::string> names;
  try {
    const Program program = check(options, sources, unshown);
    const Model& root = program[program.root];
    for (const Field& parameter : std::span(root.fields).first(root.parameter_count)) {
      if (parameter.type == time_type) names.insert(parameter.name);
    }
  } catch (const CompileFailure&) {
    return {};
  }
  return names;
}

bool is_bare_number(const std::string& text) {
  return text.find_first_not_of("0123456789_.eE+-") == std::string::npos && std::isdigit(text.back()) != 0;
}

// Compiles every parameter in, but those that a sweep can set while the compiled model runs.
class Compiler : public devs::EngineProvider {
 public:
  Compiler(const ModelOptions& model, const RunCommand& command)
      : model_(model), checking_(model.for_checking()), interprets_(command.engine == "reference") {
    checking_.settable = interprets_ ? CheckOptions::Settable::None : CheckOptions::Settable::Listed;
    const std::vector<devs::Sweep>& sweeps = command.options.sweeps;
    for (const devs::Sweep& sweep : sweeps) checking_.listed.push_back(sweep.name);
    if (!sweeps.empty()) times_ = time_parameters(checking_);
    for (const devs::Sweep& sweep : sweeps) set_swept(checking_, {sweep.name, sweep.values.front()});
    first_ = std::make_shared<Compilation>(checking_);
    signature_.emplace(first_->network());
  }

  const devs::ModelInfo& info() const override { return signature_->info(); }

  std::shared_ptr<const devs::Engine> engine(const std::vector<devs::Setting>& compiled_in, bool traced) override {
    CheckOptions checking = checking_;
    for (const devs::Setting& setting : compiled_in) set_swept(checking, setting);
    const auto compiled =
        compiled_in.empty() ? first_ : std::make_shared<Compilation>(checking, Compilation::Warnings::Hide);
    const Closure closure = compiled->closure(traced);
    if (interprets_) return reference_engine({compiled, &compiled->network()});
    return compile_in_memory(closure, {model_.optimisation, model_.cpu.empty() ? "native" : model_.cpu});
  }

 private:
  // A swept time may be a bare number of seconds, as in a built program. The language wants a unit.
  void set_swept(CheckOptions& checking, const devs::Setting& swept) const {
    const bool in_seconds = times_.contains(swept.name) && is_bare_number(swept.text);
    checking.settings.emplace_back(swept.name, in_seconds ? swept.text + "s" : swept.text);
  }

  const ModelOptions& model_;
  CheckOptions checking_;
  bool interprets_;
  std::set<std::string> times_;
  std::shared_ptr<Compilation> first_;
  std::optional<Signature> signature_;
};

}  // namespace

void add_run_command(Commands& commands) {
  const auto command = std::make_shared<RunCommand>();
  CLI::App& app =
      commands.add("run", "Compile a model in memory, and simulate it", [command](const ModelOptions& model) {
        Compiler compiler(model, *command);
        return devs::run(command->options, compiler);
      });
  devs::add_run_options(app, command->options);
  app.add_option("--engine", command->engine, "Compiled code, or the slow reference interpreter")
      ->type_name("")
      ->check(CLI::IsMember({"native", "reference"}));
}

}  // namespace devsc
