#include "runtime/host/experiment/baseline.h"

#include <algorithm>

#include "runtime/data/messages.h"

namespace devs {
namespace {

void add_differences(PointSummary& summary, const PointSummary& baseline) {
  std::unordered_map<std::string_view, const Estimate*> by_name;
  for (const Estimate& estimate : baseline.estimates) by_name.emplace(estimate.name.text, &estimate);
  for (Estimate& estimate : summary.estimates) {
    const auto other = by_name.find(estimate.name.text);
    estimate.difference = other == by_name.end() ? Mean() : paired_difference(estimate, *other->second);
  }
}

void drop_values(PointSummary& summary, const std::string& kept) {
  for (Estimate& estimate : summary.estimates) {
    if (estimate.name.text != kept) std::vector<RunValue>().swap(estimate.values);
  }
}

}  // namespace

Baseline::Baseline(const ExperimentDesign& design) : design_(design) {
  for (const Setting& setting : design.options().baseline) {
    const auto axis = std::ranges::find(design.axes(), setting.name, &Axis::name);
    if (axis == design.axes().end()) {
      throw InputError("--baseline: " + backticked(setting.name) +
                       " is not swept; these are: " + names_of(design.axes()));
    }
    const std::optional<std::size_t> position = design.position_of(*axis, setting.text);
    if (!position)
      throw InputError("--baseline " + setting.name + ": " + backticked(setting.text) + " is none of its swept values");
    if (!positions_.emplace(&*axis, *position).second)
      throw InputError("--baseline: " + backticked(setting.name) + " is given twice");
  }
  match_rows();
}

void Baseline::match_rows() {
  // A value may be spelled in two ways, so rows are compared by what their values are.
  const auto values_of = [&](Word row, bool of_partner) {
    std::vector<std::string_view> values;
    for (const Axis& axis : design_.axes()) {
      if (axis.rows.empty()) continue;
      const auto fixed = of_partner ? positions_.find(&axis) : positions_.end();
      values.emplace_back(axis.values[fixed != positions_.end() ? fixed->second : axis.rows[row]].json);
    }
    return values;
  };
  std::map<std::vector<std::string_view>, Word> rows;
  for (Word row = 0; row < design_.rows(); ++row) rows.emplace(values_of(row, false), row);
  for (Word row = 0; row < design_.rows(); ++row) {
    const auto partner = rows.find(values_of(row, true));
    partner_rows_.push_back(partner == rows.end() ? std::nullopt : std::optional(partner->second));
  }
  if (std::ranges::none_of(partner_rows_, &std::optional<Word>::has_value))
    throw InputError("--baseline: no row of --points has these values together");
}

std::optional<Word> Baseline::partner_of(Word point) const {
  const Word points_in_row = design_.points() / design_.rows();
  const std::optional<Word> row = partner_rows_[point / points_in_row];
  if (!row) return std::nullopt;
  Word partner = *row * points_in_row + point % points_in_row;
  for (const auto& [axis, position] : positions_) {
    if (axis->rows.empty()) partner += (position - axis->position(point)) * axis->stride;
  }
  return partner;
}

void Baseline::pair_last(std::vector<PointSummary>& points, const std::string& kept) {
  PointSummary& last = points.back();
  const std::optional<Word> partner = partner_of(last.point);
  if (partner && *partner > last.point) {
    waiting_.emplace(*partner, points.size() - 1);
    return;
  }
  const auto earlier = std::ranges::lower_bound(points, partner.value_or(0), {}, &PointSummary::point);
  if (partner == earlier->point) add_differences(last, *earlier);
  if (partner != last.point) return drop_values(last, kept);
  for (auto [waiter, end] = waiting_.equal_range(last.point); waiter != end; ++waiter) {
    add_differences(points[waiter->second], last);
    drop_values(points[waiter->second], kept);
  }
  waiting_.erase(last.point);
}

}  // namespace devs
