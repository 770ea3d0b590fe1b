#include "runtime/host/experiment/dispatcher.h"

#include <algorithm>

#include "runtime/data/signals.h"

namespace devs {
namespace {

constexpr Word largest_batch = 1024;
// How far each worker may get ahead of the oldest unfinished run. This is what bounds memory.
constexpr Word lead_for_each_worker = 4 * largest_batch;

}  // namespace

bool RunDispatcher::advance() {
  hand_out();
  if (!workers_.any_busy()) return false;
  std::optional<Batch> batch = workers_.collect();
  if (!interrupted_ && (interrupted() || (batch && batch->interrupted))) {
    interrupted_ = true;
    workers_.cancel_from(0);
  }
  if (batch) take_in(std::move(*batch));
  hand_out();
  return true;
}

void RunDispatcher::hand_out() {
  const Word horizon = std::min(end_, delivered_ + lead_for_each_worker * workers_.count());
  while (!interrupted_ && workers_.any_idle() && !unassigned_.empty() && unassigned_.begin()->first < horizon) {
    const auto [first, count] = *unassigned_.begin();
    // Batches shrink toward the end, so that the workers finish together.
    const Word fair_share = std::max<Word>((end_ - first) / (2 * workers_.count()), 1);
    const Word size = std::min({count, batch_size_, fair_share});
    unassigned_.erase(unassigned_.begin());
    if (size < count) unassigned_.emplace(first + size, count - size);
    workers_.submit({first, size});
  }
}

void RunDispatcher::take_in(Batch batch) {
  const Word made = batch.outcomes.size();
  const bool whole = made == batch.range.count;
  if (!whole) unassigned_.emplace(batch.range.first + made, batch.range.count - made);
  batch_size_ = std::clamp<Word>(whole ? 2 * made : made, 1, largest_batch);
  finished_ += made;
  Word run = batch.range.first;
  for (RunOutcome& outcome : batch.outcomes) {
    if (outcome.status != ExitStatus::Done && run < end_) {
      end_ = run + 1;
      workers_.cancel_from(end_);
    }
    waiting_.emplace(run++, std::move(outcome));
  }
}

std::optional<FinishedRun> RunDispatcher::next() {
  if (waiting_.empty()) return std::nullopt;
  const Word run = waiting_.begin()->first;
  const bool gaps_are_final = interrupted_ && !workers_.any_busy();
  if (run >= end_ || (run != delivered_ && !gaps_are_final)) return std::nullopt;
  delivered_ = run + 1;
  return FinishedRun{run, std::move(waiting_.extract(run).mapped())};
}

}  // namespace devs
