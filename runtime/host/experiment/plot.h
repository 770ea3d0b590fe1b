#pragma once

#include "runtime/data/output_file.h"
#include "runtime/host/experiment/statistics.h"

namespace devs {

// Writes --plot: an experiment's estimates against its swept values.
void write_plot(OutputFile& file, const ExperimentDesign& design, const std::vector<PointSummary>& points);

}  // namespace devs
