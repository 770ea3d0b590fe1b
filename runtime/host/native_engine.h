// Compiled code as an Engine.
#pragma once

#include "runtime/host/engine.h"
#include "runtime/kernel/compiled_model.h"

namespace devs {

class NativeEngine : public Engine {
 public:
  explicit NativeEngine(const CompiledModel& model) : model_(model) {}

  const ModelInfo& info() const override { return model_.info; }
  std::unique_ptr<Simulation> create(const RunSetup& setup) const override;

 private:
  const CompiledModel& model_;
};

}  // namespace devs
