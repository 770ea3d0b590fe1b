// The results of one run, and their two forms: a table for people and a JSON file.
#pragma once

#include <vector>

#include "runtime/host/engine.h"
#include "runtime/host/exact_json.h"

namespace devs {

struct ReportValue {
  std::string name;
  const TypeInfo* type;
  std::vector<Word> value;
};

Status collect_reports(Simulation& simulation, Time end, bool all, std::vector<ReportValue>& reports);

std::string reports_table(const std::vector<ReportValue>& reports, Time end, Int decimals);

// The members that the report files of a run and of an experiment begin with.
JsonObject report_file_start(const ModelInfo& model, const RunSetup& setup);

std::string report_file(const ModelInfo& model, const RunSetup& setup, Time end, const Progress& progress,
                        const std::vector<ReportValue>& reports);

}  // namespace devs
