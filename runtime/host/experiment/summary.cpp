#include "runtime/host/experiment/summary.h"

#include <algorithm>
#include <cstdio>

#include "runtime/data/messages.h"
#include "runtime/data/value_text.h"
#include "runtime/host/drive.h"
#include "runtime/host/reports.h"
#include "runtime/host/terminal.h"

namespace devs {
namespace {

using Row = std::vector<std::string>;

std::string rounded(double value, int digits, const Estimate& of) {
  if (!std::isfinite(value)) return real_text(value);
  // Up to here a number reads better in full than with an exponent.
  const bool whole = std::fabs(value) >= std::pow(10, digits - 1) && std::fabs(value) < 1e15;
  char text[max_number_length];
  std::snprintf(text, sizeof text, whole ? "%.*f%s" : "%.*g%s", whole ? 0 : digits, value,
                of.name.kind == Kind::Time ? "s" : "");
  return text;
}

bool is_share(const Estimate& estimate) { return estimate.name.kind == Kind::Bool; }

class EstimatesTable {
 public:
  EstimatesTable(const ExperimentDesign& design, const Findings& findings)
      : design_(design),
        has_spread_(design.replications() > 1),
        has_shares_(has_spread_ && std::ranges::any_of(findings.points, [](const PointSummary& summary) {
                      return std::ranges::any_of(summary.estimates, is_share);
                    })) {
    add_header();
    for (const PointSummary& summary : findings.points) {
      for (const Estimate& estimate : summary.estimates) add_row(summary, estimate);
    }
  }

  std::string text() const { return rows_.size() > 1 ? aligned(rows_) : ""; }

 private:
  void add_header() {
    Row& row = rows_.emplace_back();
    for (const Axis& axis : design_.axes()) row.push_back(axis.name);
    row.insert(row.end(), {"report", has_spread_ ? "mean" : "value"});
    if (has_spread_) row.insert(row.end(), {"ci95", "sd", "n"});
    if (has_shares_) row.insert(row.end(), {"low", "high"});
    if (design_.options().baseline.empty()) return;
    row.emplace_back("difference");
    if (has_spread_) row.emplace_back("ci95");
  }

  void add_row(const PointSummary& summary, const Estimate& estimate) {
    Row& row = rows_.emplace_back();
    const bool first = &estimate == summary.estimates.data();
    for (const Axis& axis : design_.axes()) row.push_back(first ? printable(axis.at(summary.point).label, 40) : "");
    row.push_back(printable(estimate.name.text, 200));
    row.push_back(estimate.count == 0 ? "none" : rounded(estimate.mean, 6, estimate));
    if (has_spread_) {
      row.insert(row.end(), {"±" + rounded(estimate.ci95, 3, estimate), rounded(estimate.sd, 3, estimate),
                             std::to_string(estimate.count) + (summary.falls_short ? "*" : "")});
    }
    if (has_shares_ && is_share(estimate) && estimate.count > 0) {
      const Interval interval = wilson_interval(estimate);
      row.insert(row.end(), {rounded(interval.low, 3, estimate), rounded(interval.high, 3, estimate)});
    } else if (has_shares_) {
      row.resize(row.size() + 2);
    }
    if (const std::optional<Mean>& difference = estimate.difference; difference && difference->count > 0) {
      row.push_back((difference->mean > 0 ? "+" : "") + rounded(difference->mean, 6, estimate));
      if (has_spread_) row.push_back("±" + rounded(difference->ci95, 3, estimate));
    }
    while (row.back().empty()) row.pop_back();
  }

  const ExperimentDesign& design_;
  bool has_spread_;
  bool has_shares_;
  TextRows rows_;
};

JsonObject mean_json(const Mean& mean) {
  JsonObject members;
  members.add("mean", json_real(mean.mean)).add("sd", json_real(mean.sd));
  return members.add("ci95", json_real(mean.ci95)).add("n", std::to_string(mean.count));
}

JsonObject parameters_json(const ExperimentDesign& design, Word point) {
  JsonObject parameters;
  for (const Axis& axis : design.axes()) parameters.add(axis.name, axis.at(point).json);
  return JsonObject().add("parameters", parameters.text());
}

std::string point_json(const ExperimentDesign& design, const PointSummary& summary) {
  JsonObject reports;
  for (const Estimate& estimate : summary.estimates) {
    JsonObject members = mean_json(estimate);
    if (is_share(estimate)) {
      const Interval interval = wilson_interval(estimate);
      members.add("low", json_real(interval.low)).add("high", json_real(interval.high));
    }
    if (estimate.difference) members.add("difference", mean_json(*estimate.difference).text());
    reports.add(estimate.name.text, members.text());
  }
  JsonObject point = parameters_json(design, summary.point);
  if (!design.options().precisions.empty()) point.add("precise", summary.falls_short ? "false" : "true");
  return point.add("reports", reports.text()).text();
}

}  // namespace

std::string estimates_table(const ExperimentDesign& design, const Findings& findings) {
  return EstimatesTable(design, findings).text();
}

std::string verdict(const ExperimentDesign& design, const Findings& findings) {
  if (!findings.ranking) return "";
  const auto& [best, contenders, allowed] = *findings.ranking;
  const std::string name = design.options().minimised + design.options().maximised;
  if (!best) {
    const bool any_allowed = design.options().bounds.empty() || std::ranges::count(allowed, true) > 0;
    return "best: none, since no combination " +
           (any_allowed ? "has a value of " + backticked(name) : "meets --subject-to") + "\n";
  }
  const auto describe = [&](std::size_t index) {
    const Estimate* estimate = findings.points[index].find(name);
    std::string text = design.label_of(findings.points[index].point);
    if (estimate != nullptr) text += ", with " + printable(name, 80) + " " + rounded(estimate->mean, 6, *estimate);
    if (estimate != nullptr && estimate->count > 1) text += " ±" + rounded(estimate->ci95, 3, *estimate);
    return text + "\n";
  };
  std::string text = "best: " + describe(*best);
  if (contenders.size() > 1 && design.replications() == 1)
    return text + "with one run each, chance cannot be ruled out; add --replications\n";
  for (const std::size_t index : contenders) {
    if (index != *best) text += "cannot be told from it: " + describe(index);
  }
  return text;
}

std::string experiment_report_file(const ExperimentDesign& design, const Findings& findings) {
  JsonObject file = report_file_start(design.model(), setup_of(design.options()));
  JsonArray points;
  for (const PointSummary& summary : findings.points) points.add(point_json(design, summary));
  file.add("points", points.text());
  if (const std::optional<Ranking>& ranking = findings.ranking) {
    std::string contenders;
    for (const std::size_t index : ranking->contenders)
      contenders += (contenders.empty() ? "" : ", ") + std::to_string(index);
    file.add("best", ranking->best ? std::to_string(*ranking->best) : "null").add("contenders", "[" + contenders + "]");
  }
  if (design.options().keep_going) {
    JsonArray failed;
    for (const FailedPoint& failure : findings.failures) {
      JsonObject point = parameters_json(design, design.point_of(failure.run));
      point.add("replication", std::to_string(design.replication_of(failure.run)));
      failed.add(point.add("status", std::to_string(static_cast<int>(failure.status))).text());
    }
    file.add("failed", failed.text());
  }
  return file.text() + "\n";
}

}  // namespace devs
