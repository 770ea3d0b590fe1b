#include "runtime/host/experiment/plot.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "runtime/host/page/page.h"

namespace devs {
namespace {

PageData axis_data(const Axis& axis) {
  PageData values = PageData::array();
  for (const SweptValue& value : axis.values) {
    values.push_back({{"label", value.label}, {"number", page_number(value.number.value_or(NAN))}});
  }
  return {{"name", axis.name}, {"unit", axis.is_time ? "s" : ""}, {"values", std::move(values)}};
}

PageData point_data(const ExperimentDesign& design, const PointSummary& summary) {
  PageData point = {{"positions", PageData::array()}, {"estimates", PageData::array()}};
  for (const Axis& axis : design.axes()) point["positions"].push_back(axis.position(summary.point));
  for (const Estimate& estimate : summary.estimates) {
    point["estimates"].push_back({{"name", estimate.name},
                                  {"unit", estimate.is_time ? "s" : ""},
                                  {"mean", page_number(estimate.mean)},
                                  {"sd", page_number(estimate.sd)},
                                  {"ci95", page_number(estimate.ci95)},
                                  {"n", estimate.runs}});
  }
  return point;
}

}  // namespace

void write_plot(OutputFile& file, const ExperimentDesign& design, const std::vector<PointSummary>& points) {
  // The seed is text, because a script's numbers have only 53 bits.
  PageData data = {{"model", design.model().name}, {"seed", std::to_string(design.options().seed)},
                   {"runs", design.runs()},        {"replications", design.replications()},
                   {"axes", PageData::array()},    {"points", PageData::array()}};
  for (const Axis& axis : design.axes()) data["axes"].push_back(axis_data(axis));
  for (const PointSummary& summary : points) data["points"].push_back(point_data(design, summary));
  write_plot_page(file, data);
}

}  // namespace devs
