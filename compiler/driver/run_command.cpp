// devsc run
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

// Compiles every parameter in, but those that a sweep can set while the compiled model runs.
class Compiler : public devs::EngineProvider {
 public:
  Compiler(const ModelOptions& model, const RunCommand& command)
      : model_(model), checking_(model.for_checking()), interprets_(command.engine == "reference") {
    checking_.settable = interprets_ ? CheckOptions::Settable::None : CheckOptions::Settable::Listed;
    const std::vector<devs::Sweep>& sweeps = command.options.sweeps;
    for (const devs::Sweep& sweep : sweeps) checking_.listed.push_back(sweep.name);
    for (const devs::Sweep& sweep : sweeps) checking_.settings.emplace_back(sweep.name, sweep.values.front());
    first_ = std::make_shared<Compilation>(checking_, consumer());
    signature_.emplace(first_->network());
  }

  const devs::ModelInfo& info() const override { return signature_->info(); }

  std::shared_ptr<const devs::Engine> engine(const std::vector<devs::Setting>& compiled_in, bool traced) override {
    CheckOptions checking = checking_;
    for (const devs::Setting& setting : compiled_in) checking.settings.emplace_back(setting.name, setting.text);
    const auto compiled =
        compiled_in.empty() ? first_ : std::make_shared<Compilation>(checking, consumer(), Compilation::Warnings::Hide);
    const Closure closure = compiled->closure(traced);
    if (interprets_) return reference_engine({compiled, &compiled->network()});
    return compile_in_memory(closure, {model_.optimisation, model_.cpu.empty() ? "native" : model_.cpu, true});
  }

 private:
  Compilation::Consumer consumer() const {
    return interprets_ ? Compilation::Consumer::Interpreter : Compilation::Consumer::Codegen;
  }

  const ModelOptions& model_;
  CheckOptions checking_;
  bool interprets_;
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
