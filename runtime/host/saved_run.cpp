#include "runtime/host/saved_run.h"

#include "runtime/data/input_error.h"

namespace devs {

SavedRun::SavedRun(std::string called, std::string contents) : name(std::move(called)), bytes(std::move(contents)) {
  if (const char* flaw = open_checkpoint({bytes.data(), bytes.size()}, checkpoint)) throw InputError(name, flaw);
}

}  // namespace devs
