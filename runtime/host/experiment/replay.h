// The shell command that makes one run of an experiment by itself.
#pragma once

#include "runtime/host/experiment/design.h"

namespace devs {

// `words` is the experiment's command line, and `swept` the run's values.
std::string replay_command(const std::vector<std::string>& words, const std::vector<Setting>& swept, Word replication);

// From this process's own command line.
std::string replay_of(const ExperimentDesign& design, Word run);

}  // namespace devs
