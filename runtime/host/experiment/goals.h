// What --precision and --subject-to ask of a combination's estimates. Their constructors throw InputError.
#pragma once

#include "runtime/host/experiment/design.h"
#include "runtime/host/experiment/estimates.h"

namespace devs {

// What `name` stands for among the reports. With --report-all, nothing for one that may be a component's.
std::optional<NamedParts> look_up_parts(const ExperimentDesign& design, const std::string& option,
                                        const std::string& name);

class Precision {
 public:
  // With fewer, the spread is too often underestimated.
  static constexpr Word least_runs = 10;

  Precision(const ExperimentDesign& design, const Setting& setting);

  bool is_reached(const Estimator& estimator) const;

 private:
  std::string name_;
  bool is_share_;
  double half_width_;
};

class Constraint {
 public:
  Constraint(const ExperimentDesign& design, const Bound& bound);

  bool is_met(const PointSummary& summary) const;
  // Nothing if it is about other parts.
  std::optional<double> limit_of(const PartName& part) const {
    return part.is_meant_by(name_) ? std::optional(limit_) : std::nullopt;
  }

 private:
  std::string name_;
  bool is_least_;
  double limit_;
};

}  // namespace devs
