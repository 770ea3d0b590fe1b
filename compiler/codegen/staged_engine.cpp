// A run that begins on a draft, which is code that has not been optimised, and changes to optimised code once it proves
// long. Both are made from one plan, so they lay out a run alike and give the same results.
#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "compiler/codegen/codegen.h"
#include "runtime/host/native_engine.h"

namespace devsc {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr const char* symbol = "devs_model";

// Optimising fewer takes about a quarter of a second, or less.
constexpr std::size_t least_drafted_instructions = 6'000;
// Making more is itself a long run.
constexpr std::size_t most_drafted_components = 10'000;
constexpr double drafts_for_one_optimising = 6;

// For tests: then every model gets a draft, and leaves it after its first few steps.
bool always_changes() { return std::getenv("DEVSC_CHANGE_CODE") != nullptr; }

// The code changes only between steps, so one step must not be able to take long.
class LoopNesting {
 public:
  explicit LoopNesting(const Program& program) : program_(program), depths_(program.functions.size()) {}

  bool is_shallow() {
    const auto shallow = [&](const std::vector<FunctionId>& functions) {
      return std::ranges::all_of(functions, [&](FunctionId id) { return depth_of(id) < deep; });
    };
    return std::ranges::all_of(program_.models, [&](const Model& model) {
      std::vector<FunctionId> making = model.making_functions();
      std::erase_if(making, [&](FunctionId id) { return id == model.make || id == model.wire; });
      return shallow(making) && shallow(model.running_functions());
    });
  }

 private:
  static constexpr int deep = 2;

  int depth_of(FunctionId id) {
    std::optional<int>& known = depths_[id.index()];
    if (known) return *known;
    const Function& function = program_[id];
    known = function.recursive && counts(function, function.where) ? deep : 0;
    return *(known = std::max(*known, depth_of(function, function.body)));
  }

  int depth_of(const Function& function, const Node& node) {
    int depth = node.op == Op::Call ? depth_of(node.callee()) : 0;
    for (const Node& operand : node.operands) depth = std::max(depth, depth_of(function, operand));
    return depth + (has_trait(node.op, trait::Loop) && counts(function, node.where) ? 1 : 0);
  }

  // A loop that waits has been lowered, and has no place in a file. The library's parts do little for each event, but
  // its plain functions may search a whole graph.
  bool counts(const Function& function, Location where) const {
    return where.file && (!program_.in_library(where) || (!function.owner && !function.is_method));
  }

  const Program& program_;
  std::vector<std::optional<int>> depths_;
};

class StagedEngine : public devs::Engine {
 public:
  StagedEngine(std::shared_ptr<const Closure> closure, CodeOptions options)
      : closure_(std::move(closure)), options_(std::move(options)) {
    const Clock::time_point began = Clock::now();
    const Drafted code = generate_draft(*closure_, options_, symbol, always_changes() ? 0 : least_drafted_instructions);
    (code.is_draft ? draft_ : optimised_) = load_object(code.object, *closure_->network->program);
    drafting_time_ = Clock::now() - began;
  }

  const devs::ModelInfo& info() const override { return (draft_ ? draft_ : optimised_)->info; }

  std::unique_ptr<devs::Simulation> create(const devs::RunSetup& setup) const override {
    if (optimised_) return std::make_unique<devs::NativeSimulation>(*optimised_, setup);
    return std::make_unique<Staged>(*this, setup);
  }

 private:
  class Staged : public devs::NativeSimulation {
   public:
    Staged(const StagedEngine& engine, const devs::RunSetup& setup)
        : NativeSimulation(*engine.draft_, setup), engine_(engine) {}

    devs::Status start() override {
      const devs::Status status = NativeSimulation::start();
      first_ = progress();
      began_ = Clock::now();
      return status;
    }

    devs::Status advance(Time limit, Word budget) override {
      if (is_on_draft_ && progress().steps != first_.steps && (always_changes() || proves_long(limit))) {
        change_code(run(), engine_.optimised());
        is_on_draft_ = false;
      }
      return NativeSimulation::advance(limit, budget);
    }

   private:
    // Either it has cost as much as the draft did, or at this pace it will cost more than optimising.
    bool proves_long(Time limit) const {
      constexpr double least_sample = 1.0 / 16;
      const double spent = Seconds(Clock::now() - began_) / engine_.drafting_time_;
      const Time now = progress().now;
      if (spent < least_sample || spent > 1 || limit == time_inf || now == first_.now) return spent > 1;
      return spent * static_cast<double>(limit - now) >
             drafts_for_one_optimising * static_cast<double>(now - first_.now);
    }

    const StagedEngine& engine_;
    bool is_on_draft_ = true;
    devs::Progress first_;
    Clock::time_point began_;
  };

  const devs::CompiledModel& optimised() const {
    if (!optimised_)
      optimised_ = load_object(generate(*closure_, options_, symbol, CodeForm::Object), *closure_->network->program);
    return *optimised_;
  }

  std::shared_ptr<const Closure> closure_;
  CodeOptions options_;
  std::shared_ptr<const devs::CompiledModel> draft_;
  mutable std::shared_ptr<const devs::CompiledModel> optimised_;
  Seconds drafting_time_{};
};

}  // namespace

std::shared_ptr<const devs::Engine> compile_for_one_run(std::shared_ptr<const Closure> closure,
                                                        const CodeOptions& options) {
  const Network& network = *closure->network;
  const bool has_short_steps =
      network.instances.size() <= most_drafted_components && LoopNesting(*network.program).is_shallow();
  if (!has_short_steps && !always_changes()) return compile_in_memory(*closure, options);
  return std::make_shared<StagedEngine>(std::move(closure), options);
}

}  // namespace devsc
