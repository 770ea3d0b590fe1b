// --minimise and --maximise: the best combination, and those that cannot be told from it.
#pragma once

#include "runtime/host/experiment/goals.h"

namespace devs {

// Its numbers are places in the list of summaries.
struct Ranking {
  std::optional<std::size_t> best;
  std::vector<std::size_t> contenders;  // the best among them
  std::vector<bool> allowed;            // by --subject-to
};

class Objective {
 public:
  // Throws InputError.
  explicit Objective(const ExperimentDesign& design);

  // The part whose values rank() needs; empty if the objective is a swept parameter.
  std::string part() const { return axis_ == nullptr ? name_ : ""; }

  Ranking rank(const std::vector<PointSummary>& points) const;

 private:
  // The lower the better; NaN if there is none.
  double cost_of(const PointSummary& summary) const;
  bool is_surely_worse(const PointSummary& summary, const PointSummary& best, double risk) const;

  std::string name_;
  double sign_;
  const Axis* axis_ = nullptr;
  std::vector<Constraint> constraints_;
};

}  // namespace devs
