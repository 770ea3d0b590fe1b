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
  RunDispatcher(const ExperimentDesign& design, const Ranks& ranks);

  // Hands out work and waits a moment for some to come back. False once no more will.
  bool advance();

  // The next outcome in order, if it has arrived. After Ctrl-C there may be gaps.
  std::optional<FinishedRun> next();

  // Calls off all runs before this one.
  void skip_to(Word run);

  Word delivered() const { return delivered_; }
  // Counts those that were skipped too.
  Word finished() const { return delivered_ + waiting_.size(); }

 private:
  void hand_out();
  void take_in(Batch batch);

  Workers workers_;
  bool failure_is_final_;
  Word lead_;  // how far the workers may get ahead of the oldest unfinished run, which is what bounds memory
  Word end_;   // no run from here on is wanted
  std::map<Word, Word> unassigned_;  // the first run and the count of each range
  std::map<Word, RunOutcome> waiting_;
  Word delivered_ = 0;
  Word batch_size_ = 1;
  bool interrupted_ = false;
};

}  // namespace devs
