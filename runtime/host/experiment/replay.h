// The shell command that makes one run of an experiment by itself.
#pragma once

#include "runtime/host/engine_provider.h"

namespace devs {

// `words` is the experiment's command line, and `swept` the run's values.
std::string replay_command(const std::vector<std::string>& words, const std::vector<Setting>& swept, Word replication);

std::vector<std::string> own_command_line();

}  // namespace devs
