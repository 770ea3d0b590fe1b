// An experiment's estimates as a table for people, as the report file, and as the data of the plot page.
#pragma once

#include "runtime/host/experiment/statistics.h"

namespace devs {

std::string estimates_table(const Plan& plan, const std::vector<PointSummary>& points);
std::string experiment_report_file(const Plan& plan, const std::vector<PointSummary>& points);
std::string plot_data(const Plan& plan, const std::vector<PointSummary>& points);

}  // namespace devs
