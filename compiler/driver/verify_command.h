// What `devsc verify` does with its options: one verification, or one for each point of a sweep.
#pragma once

#include "compiler/driver/compilation.h"
#include "compiler/explore/verify.h"
#include "runtime/host/run_options.h"

namespace devsc {

struct VerifyCommand {
  explore::VerifyOptions options;
  std::string witness, report;
  std::vector<devs::Sweep> sweeps;

  devs::ExitStatus run(const ModelOptions& model) const;
};

}  // namespace devsc
