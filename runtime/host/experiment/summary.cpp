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

std::string estimate_members(const Estimate& estimate, Word runs) {
  return "\"mean\": " + json_real(estimate.mean) + ", \"sd\": " + json_real(estimate.sd) +
         ", \"ci95\": " + json_real(estimate.ci95) + ", \"n\": " + std::to_string(runs);
}

std::string unit_member(bool is_time) { return is_time ? R"("unit": "s")" : R"("unit": "")"; }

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
      row.insert(row.end(), {estimate.name, rounded(estimate.mean, 6, estimate.is_time)});
      if (!has_spread) continue;
      row.insert(row.end(), {"±" + rounded(estimate.ci95, 3, estimate.is_time),
                             rounded(estimate.sd, 3, estimate.is_time), std::to_string(summary.runs)});
    }
  }
  return rows.size() > 1 ? aligned(rows) : "";
}

std::string experiment_report_file(const ExperimentDesign& design, const std::vector<PointSummary>& points) {
  const auto point_json = [&](const PointSummary& summary) {
    std::string json = "\n  {\"parameters\": {";
    for (const Axis& axis : design.axes()) {
      json += (&axis == design.axes().data() ? "" : ", ") + json_string(axis.name) + ": " + axis.at(summary.point).json;
    }
    json += "}, \"reports\": {";
    for (const Estimate& estimate : summary.estimates) {
      json += (&estimate == summary.estimates.data() ? "" : ", ") + json_string(estimate.name) + ": {" +
              estimate_members(estimate, summary.runs) + "}";
    }
    return json + "}}";
  };
  return report_file_start(design.model(), setup_of(design.options())) +
         ", \"points\": " + json_array(points, point_json) + "}\n";
}

std::string plot_data(const ExperimentDesign& design, const std::vector<PointSummary>& points) {
  const auto value_json = [](const SweptValue& value) {
    return "{\"label\": " + json_string(value.label) + ", \"number\": " + json_real(value.number.value_or(NAN)) + "}";
  };
  const auto axis_json = [&](const Axis& axis) {
    return "{\"name\": " + json_string(axis.name) + ", " + unit_member(axis.is_time) +
           ", \"values\": " + json_array(axis.values, value_json) + "}";
  };
  const auto point_json = [&](const PointSummary& summary) {
    const auto position = [&](const Axis& axis) { return std::to_string(axis.position(summary.point)); };
    const auto estimate_json = [&](const Estimate& estimate) {
      return "{\"name\": " + json_string(estimate.name) + ", " + unit_member(estimate.is_time) + ", " +
             estimate_members(estimate, summary.runs) + "}";
    };
    return "{\"positions\": " + json_array(design.axes(), position) +
           ", \"estimates\": " + json_array(summary.estimates, estimate_json) + "}";
  };
  return "{\"model\": " + json_string(design.model().name) + ", \"seed\": \"" + std::to_string(design.options().seed) +
         "\", \"runs\": " + std::to_string(design.runs()) +
         ", \"replications\": " + std::to_string(design.replications()) +
         ", \"axes\": " + json_array(design.axes(), axis_json) + ", \"points\": " + json_array(points, point_json) +
         "}";
}

}  // namespace devs
