// An experiment's --series: a row for each combination, moment and part.
#pragma once

#include "runtime/data/output_file.h"
#include "runtime/host/experiment/design.h"
#include "runtime/host/experiment/estimates.h"

namespace devs {

void write_series_header(OutputFile& file, const ExperimentDesign& design);
void write_series_rows(OutputFile& file, const ExperimentDesign& design, const PointSummary& summary);

}  // namespace devs
