// An experiment's estimates as a table for people, and as the report file.
#pragma once

#include "runtime/host/experiment/statistics.h"

namespace devs {

std::string estimates_table(const ExperimentDesign& design, const std::vector<PointSummary>& points);
std::string experiment_report_file(const ExperimentDesign& design, const std::vector<PointSummary>& points);

}  // namespace devs
