#include "runtime/host/reports.h"

#include "runtime/data/messages.h"
#include "runtime/data/value_text.h"
#include "runtime/host/terminal.h"

namespace devs {

Status collect_reports(Simulation& simulation, Time end, bool all, std::vector<ReportValue>& reports) {
  const auto add = [](void* to, const char* name, const TypeInfo* type, const Word* value) {
    static_cast<std::vector<ReportValue>*>(to)->push_back({name, type, {value, skip_value(type, value)}});
  };
  return simulation.report(end, all, {&reports, add});
}

std::string reports_table(const std::vector<ReportValue>& reports, Int decimals) {
  constexpr std::size_t longest_value = 400;
  TextRows rows;
  for (const ReportValue& report : reports) {
    const std::string value = value_text(report.type, report.value.data(), Style::Str, decimals);
    rows.push_back({report.name, printable(value, longest_value)});
  }
  return aligned(rows);
}

JsonObject report_file_start(const ModelInfo& model, const RunSetup& setup) {
  JsonObject file;
  file.add("model", json_string(model.name)).add("seed", std::to_string(setup.seed));
  if (setup.replication != 0) file.add("replication", std::to_string(setup.replication));
  return file;
}

std::string report_file(const ModelInfo& model, const RunSetup& setup, Time end, const Progress& progress,
                        const std::vector<ReportValue>& reports) {
  JsonObject values;
  for (const ReportValue& report : reports) {
    values.add(report.name, value_text(report.type, report.value.data(), Style::Json, model.decimals));
  }
  JsonObject file = report_file_start(model, setup);
  file.add("end_time", time_text(end, model.decimals));
  file.add("steps", std::to_string(progress.steps));
  file.add("transitions", std::to_string(progress.transitions));
  return file.add("reports", values.text()).text() + "\n";
}

}  // namespace devs
