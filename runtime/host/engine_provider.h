// Where the host program gets compiled models: from the compiler in `devsc run`, or from its own executable.
#pragma once

#include <vector>

#include "runtime/host/engine.h"

namespace devs {

// NAME=TEXT, as typed after --set, or one of the values after --sweep.
struct Setting {
  std::string name;
  std::string text;
};

class EngineProvider {
 public:
  virtual ~EngineProvider() = default;

  virtual const ModelInfo& info() const = 0;

  // The model with these values for parameters that are not settable. Only one thread may call this at a time.
  // A built executable throws InputError if there are any. The compiler compiles anew for each call that has some, and
  // if that fails it throws an exception of its own, which the host lets through after finishing its files.
  virtual std::shared_ptr<const Engine> engine(const std::vector<Setting>& compiled_in, bool traced) = 0;
};

}  // namespace devs
