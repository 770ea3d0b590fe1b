// Compiled code as an Engine.
#pragma once

#include "runtime/host/engine.h"
#include "runtime/kernel/control.h"

namespace devs {

class NativeSimulation : public Simulation {
 public:
  NativeSimulation(const CompiledModel& model, const RunSetup& setup);

  Status start() override { return start_run(run()); }
  Status advance(Time limit, Word budget) override { return advance_run(run(), limit, budget); }
  Status input(Time time, Message message) override { return send_input(run(), time, message); }
  Progress progress() const override { return run_progress(run()); }
  Status report(Time end, bool all, ReportSink sink) override { return compute_reports(run(), end, all, sink); }
  void peek(Word handle, Time at, ReportSink sink) override { peek_at_reports(run(), handle, at, sink); }
  Time next_step() override { return next_step_time(run()); }
  std::string save(const Occasion& occasion) override;
  std::string error() const override { return run_error(run()); }

 protected:
  Run* run() const { return run_.get(); }

 private:
  std::unique_ptr<Run, decltype(&destroy_run)> run_;
};

class NativeEngine : public Engine {
 public:
  explicit NativeEngine(const CompiledModel& model) : model_(model) {}

  const ModelInfo& info() const override { return model_.info; }
  std::unique_ptr<Simulation> create(const RunSetup& setup) const override;

 private:
  const CompiledModel& model_;
};

}  // namespace devs
