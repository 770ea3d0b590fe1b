#include "runtime/host/experiment/findings.h"

#include <algorithm>

namespace devs {

Analyst::Analyst(const ExperimentDesign& design, std::function<void(PointSummary&)> on_summary)
    : design_(design), on_summary_(std::move(on_summary)) {
  const RunOptions& options = design.options();
  for (const Setting& setting : options.precisions) precisions_.emplace_back(design, setting);
  if (!options.baseline.empty()) baseline_.emplace(design);
  if (!options.minimised.empty() || !options.maximised.empty()) objective_part_ = objective_.emplace(design).part();
}

bool Analyst::add(Word run, const RunOutcome& outcome) {
  const Word point = design_.point_of(run);
  if (estimator_ && estimator_->point() != point) close_point();
  if (outcome.status != ExitStatus::Done) {
    findings_.failures.push_back({run, outcome.status, outcome.error});
    estimator_.reset();
    ++points_done_;
    return true;
  }
  if (!estimator_) {
    estimator_ = std::make_unique<Estimator>(
        point, design_.replication_of(0), design_.model().decimals,
        [this](const PartName& name) { return baseline_.has_value() || name.text == objective_part_; });
  }
  estimator_->add(design_.replication_of(run), outcome.parts, outcome.series);
  const bool stops_early = !precisions_.empty() && estimator_->runs() >= Precision::least_runs && is_precise();
  if (!stops_early && estimator_->runs() < design_.replications()) return false;
  close_point();
  ++points_done_;
  return true;
}

bool Analyst::is_precise() const {
  return std::ranges::all_of(precisions_, [&](const Precision& wanted) { return wanted.is_reached(*estimator_); });
}

void Analyst::close_point() {
  const bool falls_short = !is_precise();
  PointSummary& summary = findings_.points.emplace_back(estimator_->finish());
  estimator_.reset();
  summary.falls_short = falls_short;
  on_summary_(summary);
  if (baseline_) baseline_->pair_last(findings_.points, objective_part_);
}

Findings Analyst::finish() {
  if (estimator_) close_point();
  findings_.is_complete = points_done_ == design_.points();
  if (objective_) findings_.ranking = objective_->rank(findings_.points);
  return std::move(findings_);
}

}  // namespace devs
