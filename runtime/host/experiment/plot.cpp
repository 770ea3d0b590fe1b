#include "runtime/host/experiment/plot.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "runtime/host/drive.h"
#include "runtime/host/experiment/summary.h"
#include "runtime/host/leaves.h"
#include "runtime/host/page/page.h"
#include "runtime/host/terminal.h"

namespace devs {
namespace {

constexpr Word most_curve_values = 500'000;
constexpr Word least_moments = 50;

Word stride_for(Word moments, Word curves) {
  return (moments - 1) / std::max(most_curve_values / curves, least_moments) + 1;
}

PageData axis_data(const Axis& axis) {
  PageData values = PageData::array();
  for (const SweptValue& value : axis.values) {
    values.push_back({{"label", value.label}, {"number", page_number(value.number.value_or(NAN))}});
  }
  return {{"name", axis.name}, {"unit", axis.is_time ? "s" : ""}, {"values", std::move(values)}};
}

// The parts of a list share the name `list`, in which `*` stands for their `index`.
PageData name_data(const PartName& name) {
  PageData data = {{"name", name.text}, {"unit", name.kind == Kind::Time ? "s" : ""}};
  if (name.index_start == 0) return data;
  data["list"] = std::string(name.text).replace(name.index_start, name.index_length, "*");
  data["index"] = name.text.substr(name.index_start, name.index_length);
  return data;
}

PageData mean_data(const Mean& mean) {
  return {{"mean", page_number(mean.mean)}, {"ci95", page_number(mean.ci95)}, {"n", mean.count}};
}

PageData estimate_data(const Estimate& estimate, const std::vector<Constraint>& constraints) {
  PageData data = name_data(estimate.name);
  data.update(mean_data(estimate));
  if (estimate.name.kind == Kind::Bool && estimate.count > 1) {
    const Interval interval = wilson_interval(estimate);
    data.update({{"low", interval.low}, {"high", interval.high}});
  }
  for (const Constraint& constraint : constraints) {
    if (const std::optional<double> limit = constraint.limit_of(estimate.name)) data["limits"].push_back(*limit);
  }
  if (estimate.difference) data["difference"] = mean_data(*estimate.difference);
  return data;
}

PageData curves_data(const ThinnedCurves& thinned) {
  PageData curves = PageData::array();
  for (const Curve& curve : thinned.curves) {
    PageData means = PageData::array(), half_widths = PageData::array(), counts = PageData::array();
    for (const Mean& mean : curve.means) {
      means.push_back(page_number(mean.mean));
      half_widths.push_back(page_number(mean.ci95));
      counts.push_back(mean.count);
    }
    PageData& data = curves.emplace_back(name_data(curve.name));
    data["stride"] = thinned.stride;
    data["means"] = std::move(means);
    data["ci95s"] = std::move(half_widths);
    data["counts"] = std::move(counts);
  }
  return curves;
}

PageData page_start(const RunOptions& options, const ModelInfo& model) {
  // The seed is text, because a script's numbers have only 53 bits.
  return {{"model", model.name},
          {"seed", std::to_string(options.seed)},
          {"every", as_number(Kind::Time, every_of(options, model), model.decimals)},
          {"epoch", page_epoch(time_base_of(options, model))},
          {"notices", PageData::array()},
          {"axes", PageData::array()},
          {"points", PageData::array()}};
}

std::vector<std::string> notices_of(const ExperimentDesign& design, const Findings& findings) {
  std::vector<std::string> notices;
  if (!findings.is_complete) notices.emplace_back("the experiment was interrupted before all its runs were made");
  if (!findings.failures.empty()) {
    notices.push_back("left out after a failure: " + counted(findings.failures.size(), "combination") +
                      ", of which the first is " + design.label_of(design.point_of(findings.failures[0].run)));
  }
  return notices;
}

}  // namespace

void ExperimentPlot::add_curves(const PointSummary& summary) {
  if (summary.curves.empty()) return;
  ThinnedCurves& thinned = curves_[summary.point];
  thinned.stride = stride_for(summary.curves[0].means.size(), summary.curves.size() * design_.points());
  for (const Curve& curve : summary.curves) {
    Curve& kept = thinned.curves.emplace_back(Curve{curve.name, {}});
    for (std::size_t at = 0; at < curve.means.size(); at += thinned.stride) kept.means.push_back(curve.means[at]);
  }
}

void ExperimentPlot::write(OutputFile& file, const Findings& findings) const {
  PageData data = page_start(design_.options(), design_.model());
  data["notices"] = notices_of(design_, findings);
  data["verdict"] = verdict(design_, findings);
  for (const Axis& axis : design_.axes()) data["axes"].push_back(axis_data(axis));
  std::vector<Constraint> constraints;
  constraints.reserve(design_.options().bounds.size());
  for (const Bound& bound : design_.options().bounds) constraints.emplace_back(design_, bound);
  for (const PointSummary& summary : findings.points) {
    PageData point = {{"runs", summary.runs},
                      {"short", summary.falls_short},
                      {"positions", PageData::array()},
                      {"estimates", PageData::array()}};
    for (const Axis& axis : design_.axes()) point["positions"].push_back(axis.position(summary.point));
    for (const Estimate& estimate : summary.estimates)
      point["estimates"].push_back(estimate_data(estimate, constraints));
    const auto curves = curves_.find(summary.point);
    point["curves"] = curves == curves_.end() ? PageData::array() : curves_data(curves->second);
    data["points"].push_back(std::move(point));
  }
  if (findings.ranking && findings.ranking->best) {
    for (const std::size_t index : findings.ranking->contenders) data["points"][index]["rank"] = "contender";
    data["points"][*findings.ranking->best]["rank"] = "best";
  }
  write_plot_page(file, data);
}

void write_run_plot(OutputFile& file, const RunOptions& options, const ModelInfo& model, const Series& series) {
  ThinnedCurves thinned;
  if (!series.columns.empty()) thinned.stride = stride_for(series.moments, series.columns.size());
  for (const SeriesColumn& column : series.columns) {
    Curve& curve = thinned.curves.emplace_back(Curve{column.name, {}});
    for (Word moment = 0; moment < series.moments; moment += thinned.stride) {
      const double value = column.number(moment, model.decimals);
      curve.means.push_back({value, NAN, NAN, std::isnan(value) ? Word{0} : 1});
    }
  }
  PageData data = page_start(options, model);
  data["points"].push_back({{"runs", 1},
                            {"positions", PageData::array()},
                            {"estimates", PageData::array()},
                            {"curves", curves_data(thinned)}});
  write_plot_page(file, data);
}

}  // namespace devs
