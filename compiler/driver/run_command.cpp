// devsc run
#include <ranges>

#include "compiler/codegen/codegen.h"
#include "compiler/driver/commands.h"
#include "compiler/driver/recipe.h"
#include "compiler/interpret/interpret.h"
#include "compiler/ir/signature.h"
#include "runtime/data/input_error.h"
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
      : model_(model),
        checking_(model.for_running()),
        interprets_(command.engine == "reference"),
        may_draft_(!model.optimisation && !command.options.is_experiment() && command.options.realtime == 0) {
    checking_.settable = interprets_ ? CheckOptions::Settable::None : CheckOptions::Settable::Listed;
    checking_.resumed = command.options.resumed;
    checking_.can_save = checking_.resumed || !command.options.save.empty();
    if (checking_.resumed) follow_recipe(*checking_.resumed, checking_);
    if (checking_.path.empty())
      throw devs::InputError("MODEL is required\nRun with --help to see the commands and their options.");
    for (const devs::Sweep& sweep : command.options.sweeps) {
      checking_.listed.push_back(sweep.name);
      if (!sweep.rows.empty()) ++checking_.columns_of_points;
    }
    checking_ =
        with_values(command.options.sweeps, command.options.keep_going ? sound_point(command.options.sweeps) : 0);
    first_ = std::make_shared<Compilation>(checking_, consumer());
    signature_.emplace(first_->network());
  }

  const devs::ModelInfo& info() const override { return signature_->info(); }

  std::shared_ptr<const devs::Engine> engine(const std::vector<devs::Setting>& compiled_in, bool traced) override try {
    CompileOptions checking = checking_;
    for (const devs::Setting& setting : compiled_in) checking.settings.emplace_back(setting.name, setting.text);
    const auto compiled =
        compiled_in.empty() ? first_ : std::make_shared<Compilation>(checking, consumer(), Compilation::Warnings::Hide);
    Closure closure = compiled->closure(traced);
    if (interprets_) return reference_engine({compiled, &compiled->network()});
    const CodeOptions code{model_.optimisation.value_or(default_optimisation),
                           model_.cpu.empty() ? "native" : model_.cpu, true};
    if (!may_draft_ || compiled != first_) return compile_in_memory(closure, code);
    return compile_for_one_run(std::make_shared<Closure>(std::move(closure)), code);
  } catch (const CompilationFailed& failed) {
    throw devs::NoEngine{failed.status};
  }

 private:
  // With the values of one combination.
  CompileOptions with_values(const std::vector<devs::Sweep>& sweeps, devs::Word point) const {
    CompileOptions checking = checking_;
    for (const devs::Sweep& sweep : sweeps | std::views::reverse) {
      const std::size_t position =
          sweep.rows.empty() ? point % sweep.values.size() : sweep.rows[point % sweep.rows.size()];
      checking.settings.emplace_back(sweep.name, sweep.values[position]);
      if (sweep.rows.empty()) point /= sweep.values.size();
    }
    return checking;
  }

  // The model is compiled with the values of some combination, so --keep-going needs one that it accepts. It is sought
  // from both ends. Without one, the first tells what is wrong.
  devs::Word sound_point(const std::vector<devs::Sweep>& sweeps) const {
    constexpr devs::Word most_tries = 1000;
    devs::Word points = sweeps.empty() || sweeps[0].rows.empty() ? 1 : sweeps[0].rows.size();
    for (const devs::Sweep& sweep : sweeps) points *= sweep.rows.empty() ? sweep.values.size() : 1;
    for (devs::Word tried = 0; tried < std::min(points, most_tries); ++tried) {
      const devs::Word point = tried % 2 == 0 ? tried / 2 : points - 1 - tried / 2;
      try {
        const Compilation trial(with_values(sweeps, point), consumer(), Compilation::Warnings::HideErrorsToo);
        return point;
      } catch (const CompilationFailed&) {
        continue;
      }
    }
    return 0;
  }

  Compilation::Consumer consumer() const {
    return interprets_ ? Compilation::Consumer::Interpreter : Compilation::Consumer::Codegen;
  }

  const ModelOptions& model_;
  CompileOptions checking_;
  bool interprets_;
  bool may_draft_;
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
  app.get_option("MODEL")->required(false)->description("The .devs file, which --resume does not need");
  devs::add_run_options(app, command->options);
  app.add_option("--engine", command->engine, "Compiled code, or the slow reference interpreter")
      ->type_name("")
      ->check(CLI::IsMember({"native", "reference"}));
}

}  // namespace devsc
