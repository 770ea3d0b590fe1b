// Where the host program gets compiled models: from the compiler in `devsc run`, or from its own executable.
#pragma once

#include <vector>

#include "runtime/host/engine.h"
#include "runtime/host/exit_status.h"
#include "runtime/host/run_options.h"

namespace devs {

// The model does not compile with some values, and the compiler has said why.
struct NoEngine {
  ExitStatus status;
};

class EngineProvider {
 public:
  virtual ~EngineProvider() = default;

  virtual const ModelInfo& info() const = 0;

  // The model with these values for parameters that are not settable. Only one thread may call this at a time.
  // A built executable throws InputError if there are any. The compiler compiles anew for each call that has some, and
  // if that fails it throws NoEngine.
  virtual std::shared_ptr<const Engine> engine(const std::vector<Setting>& compiled_in, bool traced) = 0;
};

}  // namespace devs
