// Shares an experiment's runs among the workers as they fall idle, and puts the outcomes back in order, so that
// nothing that is written depends on who made which run.
#pragma once

#include <map>

#include "runtime/host/experiment/workers.h"

namespace devs {

struct FinishedRun {
  Word run;
  RunOutcome outcome;
};

class RunDispatcher {
 public:
  RunDispatcher(const ExperimentDesign& design, const Ranks& ranks)
      : workers_(design, ranks), end_(design.runs()), unassigned_{{0, end_}} {}

  // Hands out work and waits a moment for some to come back. False once no more will.
  bool advance();

  // The next outcome in order, if it has arrived. A failed run is the last; after Ctrl-C there may be gaps.
  std::optional<FinishedRun> next();

  Word finished() const { return finished_; }

 private:
  void hand_out();
  void take_in(Batch batch);

  Workers workers_;
  Word end_;                         // no run from here on is wanted
  std::map<Word, Word> unassigned_;  // the first run and the count of each range
  std::map<Word, RunOutcome> waiting_;
  Word delivered_ = 0;
  Word finished_ = 0;
  Word batch_size_ = 1;
  bool interrupted_ = false;
};

}  // namespace devs
