#pragma once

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

}  // namespace devs
