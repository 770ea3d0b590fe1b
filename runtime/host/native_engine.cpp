#include "runtime/host/native_engine.h"

namespace devs {

NativeSimulation::NativeSimulation(const CompiledModel& model, const RunSetup& setup)
    : run_(create_run(model, setup), destroy_run) {
  if (run_ == nullptr) throw std::bad_alloc();
}

std::string NativeSimulation::save(const Occasion& occasion) {
  const Span<char> file = save_run(run(), occasion);
  if (file.size == 0) throw std::bad_alloc();
  return {file.data, file.size};
}

std::unique_ptr<Simulation> NativeEngine::create(const RunSetup& setup) const {
  return std::make_unique<NativeSimulation>(model_, setup);
}

}  // namespace devs
