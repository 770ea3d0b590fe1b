// The host program: runs a model, or an experiment on it, as the run options say.
#pragma once

#include "runtime/host/engine_provider.h"
#include "runtime/host/exit_status.h"
#include "runtime/host/run_options.h"

namespace devs {

// Prints its own errors. `settings` give values to settable parameters.
ExitStatus run(const RunOptions& options, EngineProvider& provider, const std::vector<Setting>& settings = {});

// The whole main() of a built executable.
int program_main(int argc, char** argv, EngineProvider& provider);

}  // namespace devs
