// A checkpoint's bytes, opened.
#pragma once

#include <string>

#include "runtime/kernel/checkpoint/format.h"

namespace devs {

struct SavedRun {
  // Throws InputError, which gives `called` as the place.
  SavedRun(std::string called, std::string contents);
  SavedRun(const SavedRun&) = delete;

  std::string name;
  std::string bytes;
  Checkpoint checkpoint;
};

}  // namespace devs
