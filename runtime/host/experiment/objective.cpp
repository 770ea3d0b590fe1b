#include "runtime/host/experiment/objective.h"

#include <algorithm>

#include "runtime/data/messages.h"

namespace devs {

Objective::Objective(const ExperimentDesign& design)
    : name_(design.options().minimised + design.options().maximised),
      sign_(design.options().minimised.empty() ? -1 : 1) {
  for (const Bound& bound : design.options().bounds) constraints_.emplace_back(design, bound);
  const std::string option = sign_ > 0 ? "--minimise" : "--maximise";
  const auto axis = std::ranges::find(design.axes(), name_, &Axis::name);
  if (axis != design.axes().end() && std::ranges::count(design.model().reports, name_, &ReportInfo::name) == 0) {
    axis_ = &*axis;
    if (std::ranges::any_of(axis->values, [](const SweptValue& value) { return value.number.has_value(); })) return;
    throw InputError(option + ": the parameter " + backticked(name_) + " is no number or time");
  }
  const std::optional<NamedParts> parts = look_up_parts(design, option, name_);
  if ((parts && parts->many) || name_.find("[*]") != std::string::npos)
    throw InputError(option + ": " + backticked(name_) + " is many numbers; name one by its index");
}

double Objective::cost_of(const PointSummary& summary) const {
  if (axis_ != nullptr) return sign_ * axis_->at(summary.point).number.value_or(NAN);
  const Estimate* estimate = summary.find(name_);
  return estimate == nullptr ? NAN : sign_ * estimate->mean;
}

bool Objective::is_surely_worse(const PointSummary& summary, const PointSummary& best, double risk) const {
  if (axis_ != nullptr) return cost_of(summary) > cost_of(best);
  Mean excess = paired_difference(*summary.find(name_), *best.find(name_));
  excess.mean *= sign_;
  return is_surely_positive(excess, risk);
}

// The truly best of k is dropped only if one of the k - 1 others seems surely better. Each does with a chance of at
// most 5% / (k - 1), so it is among the contenders at least 95% of the time (Bonferroni), however the runs are
// correlated.
Ranking Objective::rank(const std::vector<PointSummary>& points) const {
  Ranking ranking;
  std::vector<std::size_t> candidates;
  for (std::size_t index = 0; index < points.size(); ++index) {
    const auto is_met = [&](const Constraint& constraint) { return constraint.is_met(points[index]); };
    ranking.allowed.push_back(std::ranges::all_of(constraints_, is_met));
    if (ranking.allowed.back() && !std::isnan(cost_of(points[index]))) candidates.push_back(index);
  }
  if (candidates.empty()) return ranking;
  const std::size_t best = std::ranges::min(candidates, {}, [&](std::size_t index) { return cost_of(points[index]); });
  ranking.best = best;
  for (const std::size_t index : candidates) {
    if (index == best ||
        !is_surely_worse(points[index], points[best], 0.05 / static_cast<double>(candidates.size() - 1)))
      ranking.contenders.push_back(index);
  }
  return ranking;
}

}  // namespace devs
