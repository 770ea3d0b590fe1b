#pragma once

#include "runtime/host/exit_status.h"
#include "runtime/host/parameters.h"
#include "runtime/host/run_options.h"

namespace devs {

// Runs the model once and writes its files. Throws InputError.
ExitStatus run_once(const RunOptions& options, EngineProvider& provider, const ParameterValues& arguments);

}  // namespace devs
