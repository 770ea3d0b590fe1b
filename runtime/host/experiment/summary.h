// An experiment's findings in words and a table for people, and as the report file.
#pragma once

#include "runtime/host/experiment/findings.h"

namespace devs {

std::string estimates_table(const ExperimentDesign& design, const Findings& findings);
// Lines that name the best combination and its contenders; none without an objective.
std::string verdict(const ExperimentDesign& design, const Findings& findings);

std::string experiment_report_file(const ExperimentDesign& design, const Findings& findings);

}  // namespace devs
