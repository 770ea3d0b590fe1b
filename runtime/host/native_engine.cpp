#include "runtime/host/native_engine.h"

#include <utility>

#include "runtime/kernel/control.h"
#include "runtime/kernel/run.h"

namespace devs {
namespace {

class NativeSimulation : public Simulation {
 public:
  NativeSimulation(const CompiledModel& model, const RunSetup& setup) : run_(create_run(model, setup), destroy_run) {
    if (run_ == nullptr) throw std::bad_alloc();
  }

  Status start() override { return start_run(run_.get()); }
  Status advance(Time limit, Word budget) override { return advance_run(run_.get(), limit, budget); }
  Status input(Time time, Message message) override { return send_input(run_.get(), time, message); }
  Progress progress() const override { return run_progress(run_.get()); }
  Status report(Time end, bool all, ReportSink sink) override { return compute_reports(run_.get(), end, all, sink); }
  Time next_step() override { return next_step_time(run_.get()); }
  std::string error() const override { return run_error(run_.get()); }

  void peek(Time at, ReportSink sink) override {
    Run& run = *run_;
    const Observer observer = std::exchange(run.setup.observer, {nullptr, nullptr, [](void*, const char*) {}});
    const Status status = run.status;
    const Word now = run.now;
    const std::size_t warned = run.warned.size;
    for (std::size_t index = 0; index < run.model->info.reports.size; ++index) {
      has_leaked_ |= compute_report(&run, at, index, sink) == Status::Failed;
      run.status = status;
      run.now = now;
      run.call_depth = 0;
    }
    run.warned.size = warned;
    run.setup.observer = observer;
  }

  // A report that fails leaves its buffers behind, for which only a failed run is forgiven.
  ~NativeSimulation() override {
    if (has_leaked_) run_->status = Status::Failed;
  }

 private:
  bool has_leaked_ = false;
  std::unique_ptr<Run, decltype(&destroy_run)> run_;
};

}  // namespace

std::unique_ptr<Simulation> NativeEngine::create(const RunSetup& setup) const {
  return std::make_unique<NativeSimulation>(model_, setup);
}

}  // namespace devs
