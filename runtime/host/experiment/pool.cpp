#include "runtime/host/experiment/pool.h"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <thread>

#include "runtime/data/signals.h"
#include "runtime/host/terminal.h"

namespace devs {

Pool::Pool(const ExperimentDesign& design, std::size_t threads) : design_(design) {
  try {
    while (threads_.size() < threads) threads_.emplace_back([this] { work(); });
  } catch (...) {
    close();
    throw;
  }
}

void Pool::close() {
  confine_to({});
  {
    const std::lock_guard lock(mutex_);
    closed_ = true;
  }
  submitted_.notify_all();
  threads_.clear();
}

void Pool::submit(RunRange range) {
  {
    const std::lock_guard lock(mutex_);
    ranges_.push_back(range);
  }
  submitted_.notify_one();
}

std::optional<Batch> Pool::collect(std::chrono::microseconds patience) {
  std::unique_lock lock(mutex_);
  if (!finished_.wait_for(lock, patience, [this] { return !batches_.empty(); })) return std::nullopt;
  Batch batch = std::move(batches_.front());
  batches_.pop_front();
  return batch;
}

// A batch that is lost would be waited for without end, so running out of memory here ends the process.
void Pool::work() noexcept {
  std::unique_lock lock(mutex_);
  while (true) {
    submitted_.wait(lock, [this] { return closed_ || !ranges_.empty(); });
    if (closed_) return;
    const RunRange range = ranges_.front();
    ranges_.pop_front();
    lock.unlock();
    Batch batch = make_batch(range);
    lock.lock();
    batches_.push_back(std::move(batch));
    finished_.notify_one();
  }
}

Batch Pool::make_batch(RunRange range) const {
  const Clock::time_point deadline = Clock::now() + std::chrono::milliseconds(50);
  Batch batch{range, {}};
  Word run = range.first;
  const std::function<bool()> may_go_on = [&] { return run >= first_ && run < end_ && !interrupted(); };
  for (; run < range.first + range.count && may_go_on(); ++run) {
    RunOutcome outcome = perform(design_, run, may_go_on);
    if (outcome.status == ExitStatus::Interrupted) break;
    batch.outcomes.push_back(std::move(outcome));
    if (batch.outcomes.back().status != ExitStatus::Done || Clock::now() > deadline) break;
  }
  batch.interrupted = interrupted();
  return batch;
}

std::size_t usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(std::thread::hardware_concurrency(), 1U);
}

std::size_t affordable_threads(std::size_t wanted) {
  rlimit address_space = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  // Stacks may take a third: malloc reserves a heap for each thread too, and the runs need the rest.
  return std::clamp<std::size_t>(address_space.rlim_cur / 3 / big_stack_bytes, 1, wanted);
}

}  // namespace devs
