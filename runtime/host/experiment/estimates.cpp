#include "runtime/host/experiment/estimates.h"

#include <algorithm>

namespace devs {

const Estimate* PointSummary::find(const std::string& part) const {
  const auto found = std::ranges::find_if(estimates, [&](const Estimate& each) { return each.name.text == part; });
  return found == estimates.end() ? nullptr : &*found;
}

void Estimator::add(Word replication, const std::vector<Part>& parts, const Series& series) {
  ++runs_;
  for (const Part& part : parts) {
    const std::size_t number = parts_.number_of(part.name);
    if (number == records_.size()) records_.push_back({first_replication_, keeps_(part.name), {}});
    const double value = part.number(decimals_);
    if (std::isnan(value)) continue;
    samples_.add(number, value);
    Record& record = records_[number];
    if (record.first_gap == replication) ++record.first_gap;
    if (record.keeps_values) record.values.push_back({replication, value});
  }
  moments_ = std::max(moments_, series.moments);
  for (const SeriesColumn& column : series.columns) {
    const std::size_t number = columns_.number_of(column.name);
    column_samples_.resize(columns_.size());
    for (std::size_t moment = 0; moment < column.values.size(); ++moment)
      column_samples_[number].add(moment, column.number(moment, decimals_));
  }
}

std::vector<Estimate> Estimator::estimates_of(const std::string& name) const {
  std::vector<Estimate> estimates;
  for (std::size_t number = 0; number < parts_.size(); ++number) {
    if (parts_[number].is_meant_by(name)) estimates.push_back({samples_.mean_of(number), parts_[number], 0, {}});
  }
  return estimates;
}

PointSummary Estimator::finish() {
  PointSummary summary{point_, runs_, {}, {}};
  for (const std::size_t number : parts_.in_report_order()) {
    Record& record = records_[number];
    summary.estimates.push_back({samples_.mean_of(number), parts_[number], record.first_gap, std::move(record.values)});
  }
  for (const std::size_t number : columns_.in_report_order()) {
    Curve& curve = summary.curves.emplace_back(Curve{columns_[number], {}});
    for (Word moment = 0; moment < moments_; ++moment) curve.means.push_back(column_samples_[number].mean_of(moment));
    column_samples_[number] = {};
  }
  return summary;
}

Mean paired_difference(const Estimate& first, const Estimate& second) {
  Samples differences;
  auto other = second.values.begin();
  for (const RunValue& value : first.values) {
    while (other != second.values.end() && other->replication < value.replication) ++other;
    if (other == second.values.end()) break;
    if (other->replication == value.replication) differences.add(0, value.number - other->number);
  }
  return differences.mean_of(0);
}

}  // namespace devs
