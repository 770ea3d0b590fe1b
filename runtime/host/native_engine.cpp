#include "runtime/host/native_engine.h"

#include "runtime/kernel/control.h"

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
  void peek(Word handle, Time at, ReportSink sink) override { peek_at_reports(run_.get(), handle, at, sink); }
  Time next_step() override { return next_step_time(run_.get()); }
  std::string save(const Occasion& occasion) override {
    const Span<char> file = save_run(run_.get(), occasion);
    if (file.size == 0) throw std::bad_alloc();
    return {file.data, file.size};
  }
  std::string error() const override { return run_error(run_.get()); }

 private:
  std::unique_ptr<Run, decltype(&destroy_run)> run_;
};

}  // namespace

std::unique_ptr<Simulation> NativeEngine::create(const RunSetup& setup) const {
  return std::make_unique<NativeSimulation>(model_, setup);
}

}  // namespace devs
