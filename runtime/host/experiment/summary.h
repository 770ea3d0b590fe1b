// An experiment's estimates as a table for people, as the report file, and as the data of the plot page.
#pragma once

#include "runtime/host/experiment/statistics.h"

namespace devs {

std::string estimates_table(const ExperimentDesign& design, const std::vector<PointSummary>& points);
std::string experiment_report_file(const ExperimentDesign& design, const std::vector<PointSummary>& points);
std::string plot_data(const ExperimentDesign& design, const std::vector<PointSummary>& points);

}  // namespace devs
