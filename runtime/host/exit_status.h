#pragma once

#include <exception>
#include <string>

namespace devs {

enum class ExitStatus {
  Done = 0,
  CompileError = 1,
  BadInput = 2,
  ModelFailed = 3,
  Refuted = 4,
  Undecided = 5,
  Bug = 70,  // EX_SOFTWARE
  Interrupted = 130,
};

// What goes with ExitStatus::Bug. It ends in a line break.
inline std::string bug_message(const std::exception& bug) {
  return std::string("internal error, which is a bug in devsc: ") + bug.what() + "\n";
}

}  // namespace devs
