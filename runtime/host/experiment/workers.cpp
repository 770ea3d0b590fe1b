#include "runtime/host/experiment/workers.h"

#include <thread>

#include "runtime/data/signals.h"

namespace devs {
namespace {

using Subject = Letter::Subject;

// Under mpirun the ranks share the cores already.
std::size_t jobs_for_each_rank(const ExperimentDesign& design, const Ranks& ranks) {
  const Word jobs = design.options().jobs;
  return std::min<Word>(jobs != 0                                            ? jobs
                        : ranks.count() > 1 || design.model().is_impure != 0 ? 1
                                                                             : usable_cores(),
                        design.runs());
}

}  // namespace

Workers::Workers(const ExperimentDesign& design, const Ranks& ranks)
    : ranks_(ranks), pool_(design, affordable_threads(jobs_for_each_rank(design, ranks))) {
  const std::size_t jobs = jobs_for_each_rank(design, ranks);
  for (std::size_t job = 0; job < jobs; ++job) {
    for (int rank = 0; rank < ranks.count(); ++rank) idle_.push_back(rank);
  }
  count_ = idle_.size();
}

Workers::~Workers() {
  if (any_busy()) confine_to({});
  while (any_busy()) collect();
}

void Workers::submit(RunRange range) {
  const int rank = idle_.front();
  rank == 0 ? pool_.submit(range) : ranks_.send({Subject::Work, {range, {}}, rank});
  idle_.pop_front();
}

std::optional<Batch> Workers::collect() {
  if (std::optional<Letter> letter = ranks_.receive()) {
    idle_.push_back(letter->rank);
    return std::move(letter->batch);
  }
  std::optional<Batch> batch =
      pool_.collect(ranks_.count() > 1 ? Ranks::polling_period : std::chrono::milliseconds(50));
  if (batch) idle_.push_back(0);
  return batch;
}

void Workers::confine_to(RunRange range) {
  pool_.confine_to(range);
  for (int rank = 1; rank < ranks_.count(); ++rank) ranks_.send({Subject::Confine, {range, {}}, rank});
}

void serve(const ExperimentDesign& design, const Ranks& ranks) {
  const GentleInterrupt gentle;
  Pool pool(design, affordable_threads(jobs_for_each_rank(design, ranks)));
  while (true) {
    while (const std::optional<Letter> letter = ranks.receive()) {
      if (letter->subject == Subject::Quit) return;
      letter->subject == Subject::Work ? pool.submit(letter->batch.range) : pool.confine_to(letter->batch.range);
    }
    if (std::optional<Batch> batch = pool.collect(Ranks::polling_period))
      ranks.send({Subject::Result, std::move(*batch)});
  }
}

void refuse_to_serve(const RunOutcome& failure, const Ranks& ranks) {
  const GentleInterrupt gentle;
  while (true) {
    while (const std::optional<Letter> letter = ranks.receive()) {
      if (letter->subject == Subject::Quit) return;
      if (letter->subject == Subject::Work) ranks.send({Subject::Result, {letter->batch.range, {failure}}});
    }
    std::this_thread::sleep_for(Ranks::polling_period);
  }
}

}  // namespace devs
