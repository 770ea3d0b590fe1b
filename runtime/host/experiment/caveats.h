// The warnings that come with an experiment's findings.
#pragma once

#include "runtime/host/experiment/findings.h"

namespace devs {

// Counts the runs that meet each `warn` of the model.
class WarningCounter {
 public:
  void add(Word run, const RunOutcome& outcome);
  std::string text(const ExperimentDesign& design) const;

 private:
  struct MetWarning {
    RunWarning first;
    Word first_run;
    Word runs;
  };

  std::vector<MetWarning> warnings_;
  Word runs_ = 0;
};

// Of runs that are left out of estimates, a precision that was not reached, and combinations without a baseline.
std::string caveats(const ExperimentDesign& design, const Findings& findings);

}  // namespace devs
