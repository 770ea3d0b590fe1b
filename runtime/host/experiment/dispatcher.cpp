#include "runtime/host/experiment/dispatcher.h"

#include <algorithm>

#include "runtime/data/signals.h"

namespace devs {
namespace {

constexpr Word largest_batch = 1024;
constexpr Word lead_for_each_worker = 4 * largest_batch;
// Their outcomes are much larger.
constexpr Word lead_with_series = 64;

}  // namespace

RunDispatcher::RunDispatcher(const ExperimentDesign& design, const Ranks& ranks)
    : workers_(design, ranks),
      // With --precision, the run that fails may turn out not to be needed.
      failure_is_final_(!design.options().keep_going && design.options().precisions.empty()),
      lead_((design.every() > 0 ? lead_with_series : lead_for_each_worker) * workers_.count()),
      end_(design.runs()),
      unassigned_{{0, end_}} {}

bool RunDispatcher::advance() {
  hand_out();
  if (!workers_.any_busy()) return false;
  std::optional<Batch> batch = workers_.collect();
  if (!interrupted_ && (interrupted() || (batch && batch->interrupted))) {
    interrupted_ = true;
    workers_.confine_to({});
  }
  if (batch) take_in(std::move(*batch));
  hand_out();
  return true;
}

void RunDispatcher::hand_out() {
  const Word horizon = std::min(end_, delivered_ + lead_);
  while (!interrupted_ && workers_.any_idle() && !unassigned_.empty() && unassigned_.begin()->first < horizon) {
    const auto [first, count] = *unassigned_.begin();
    // Batches shrink toward the end, so that the workers finish together.
    const Word fair_share = std::max<Word>((end_ - first) / (2 * workers_.count()), 1);
    const Word size = std::min({count, batch_size_, fair_share, lead_ / (4 * workers_.count())});
    unassigned_.erase(unassigned_.begin());
    if (size < count) unassigned_.emplace(first + size, count - size);
    workers_.submit({first, size});
  }
}

void RunDispatcher::take_in(Batch batch) {
  const Word made = batch.outcomes.size();
  const bool whole = made == batch.range.count;
  const Word end = batch.range.first + batch.range.count;
  if (const Word rest = std::max(batch.range.first + made, delivered_); rest < end)
    unassigned_.emplace(rest, end - rest);
  if (end > delivered_) batch_size_ = std::clamp<Word>(whole ? 2 * made : made, 1, largest_batch);
  for (Word run = std::max(batch.range.first, delivered_); run < batch.range.first + made; ++run) {
    RunOutcome& outcome = batch.outcomes[run - batch.range.first];
    if (failure_is_final_ && outcome.status != ExitStatus::Done && run < end_) {
      end_ = run + 1;
      workers_.confine_to({0, end_});
    }
    waiting_.emplace(run, std::move(outcome));
  }
}

void RunDispatcher::skip_to(Word run) {
  if (run <= delivered_) return;
  delivered_ = run;
  batch_size_ = 1;
  waiting_.erase(waiting_.begin(), waiting_.lower_bound(run));
  while (!unassigned_.empty() && unassigned_.begin()->first < run) {
    const Word end = unassigned_.begin()->first + unassigned_.begin()->second;
    unassigned_.erase(unassigned_.begin());
    if (end > run) unassigned_.emplace(run, end - run);
  }
  workers_.confine_to({run, end_ - run});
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
