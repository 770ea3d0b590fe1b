#include "runtime/host/experiment/summary.h"

#include <cstdio>

#include "runtime/data/messages.h"
#include "runtime/data/value_text.h"
#include "runtime/host/drive.h"
#include "runtime/host/reports.h"
#include "runtime/host/terminal.h"

namespace devs {
namespace {

std::string rounded(double value, int digits, bool is_time) {
  if (!std::isfinite(value)) return real_text(value);
  // Up to here a number reads better in full than with an exponent.
  const bool whole = std::fabs(value) >= std::pow(10, digits - 1) && std::fabs(value) < 1e15;
  char text[max_number_length];
  std::snprintf(text, sizeof text, whole ? "%.*f%s" : "%.*g%s", whole ? 0 : digits, value, is_time ? "s" : "");
  return text;
}

std::string point_json(const ExperimentDesign& design, const PointSummary& summary) {
  JsonObject parameters;
  for (const Axis& axis : design.axes()) parameters.add(axis.name, axis.at(summary.point).json);
  JsonObject reports;
  for (const Estimate& estimate : summary.estimates) {
    JsonObject members;
    members.add("mean", json_real(estimate.mean)).add("sd", json_real(estimate.sd));
    members.add("ci95", json_real(estimate.ci95)).add("n", std::to_string(estimate.runs));
    reports.add(estimate.name, members.text());
  }
  return JsonObject().add("parameters", parameters.text()).add("reports", reports.text()).text();
}

}  // namespace

std::string estimates_table(const ExperimentDesign& design, const std::vector<PointSummary>& points) {
  const bool has_spread = design.replications() > 1;
  TextRows rows(1);
  for (const Axis& axis : design.axes()) rows[0].push_back(axis.name);
  rows[0].insert(rows[0].end(), {"report", has_spread ? "mean" : "value"});
  if (has_spread) rows[0].insert(rows[0].end(), {"ci95", "sd", "n"});
  for (const PointSummary& summary : points) {
    for (const Estimate& estimate : summary.estimates) {
      std::vector<std::string>& row = rows.emplace_back();
      const bool first = &estimate == summary.estimates.data();
      for (const Axis& axis : design.axes()) row.push_back(first ? printable(axis.at(summary.point).label, 40) : "");
      row.insert(row.end(), {estimate.name, estimate.runs == 0 ? "none" : rounded(estimate.mean, 6, estimate.is_time)});
      if (!has_spread) continue;
      row.insert(row.end(), {"±" + rounded(estimate.ci95, 3, estimate.is_time),
                             rounded(estimate.sd, 3, estimate.is_time), std::to_string(estimate.runs)});
    }
  }
  return rows.size() > 1 ? aligned(rows) : "";
}

std::string experiment_report_file(const ExperimentDesign& design, const std::vector<PointSummary>& points) {
  JsonArray listed;
  for (const PointSummary& summary : points) listed.add(point_json(design, summary));
  return report_file_start(design.model(), setup_of(design.options())).add("points", listed.text()).text() + "\n";
}

}  // namespace devs
