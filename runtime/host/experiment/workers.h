// All the threads of all the ranks, as the first rank sees them, and the other ranks' side of that.
#pragma once

#include "runtime/host/experiment/pool.h"
#include "runtime/host/experiment/ranks.h"

namespace devs {

class Workers {
 public:
  Workers(const ExperimentDesign& design, const Ranks& ranks);
  // Calls off and waits for all work, since MPI may not end with a message on its way.
  ~Workers();

  std::size_t count() const { return count_; }
  bool any_idle() const { return !idle_.empty(); }
  bool any_busy() const { return idle_.size() < count_; }

  void submit(RunRange range);
  // Waits for a moment at most.
  std::optional<Batch> collect();
  // Calls off all runs outside this range, for good.
  void confine_to(RunRange range);

 private:
  const Ranks& ranks_;
  std::deque<int> idle_;  // the rank of each thread that has no work
  std::size_t count_ = 0;
  Pool pool_;
};

// Makes the runs that the first rank asks for, until it is dismissed.
void serve(const ExperimentDesign& design, const Ranks& ranks);

// For a rank that cannot work: answers every request with `failure`, which the first rank then reports.
void refuse_to_serve(const RunOutcome& failure, const Ranks& ranks);

}  // namespace devs
