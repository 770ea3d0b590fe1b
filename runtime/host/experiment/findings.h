// All that an experiment comes to, gathered from its runs in their order.
#pragma once

#include "runtime/host/experiment/baseline.h"
#include "runtime/host/experiment/objective.h"
#include "runtime/host/experiment/outcome.h"

namespace devs {

struct FailedPoint {
  Word run;
  ExitStatus status;
  std::string error;
};

struct Findings {
  std::vector<PointSummary> points;
  std::vector<FailedPoint> failures;
  std::optional<Ranking> ranking;  // with --minimise or --maximise
  bool is_complete = true;         // false after Ctrl-C
};

class Analyst {
 public:
  // `on_summary` sees each combination once its runs are over, and may thin its curves. Throws InputError.
  Analyst(const ExperimentDesign& design, std::function<void(PointSummary&)> on_summary);

  // Returns whether the run's combination needs no more runs.
  bool add(Word run, const RunOutcome& outcome);

  Findings finish();

 private:
  bool is_precise() const;
  void close_point();

  const ExperimentDesign& design_;
  std::function<void(PointSummary&)> on_summary_;
  std::vector<Precision> precisions_;
  std::optional<Baseline> baseline_;
  std::optional<Objective> objective_;
  std::string objective_part_;
  std::unique_ptr<Estimator> estimator_;
  Word points_done_ = 0;
  Findings findings_;
};

}  // namespace devs
