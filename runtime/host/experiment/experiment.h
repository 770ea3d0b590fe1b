// Runs every combination of swept values many times, and writes the table, the report file and the plot.
#pragma once

#include "runtime/host/experiment/ranks.h"

namespace devs {

// On the first rank. Throws InputError.
ExitStatus run_experiment(const ExperimentDesign& design, const Ranks& ranks);

}  // namespace devs
