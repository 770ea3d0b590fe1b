// This process's threads for an experiment's runs.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <list>
#include <mutex>

#include "runtime/host/big_stack.h"
#include "runtime/host/experiment/outcome.h"

namespace devs {

// Every range that is submitted comes back as one batch, which is cut short after a moment's work so that the rest can
// be shared out again.
class Pool {
 public:
  Pool(const ExperimentDesign& design, std::size_t threads);
  ~Pool() { close(); }

  void submit(RunRange range);
  std::optional<Batch> collect(std::chrono::microseconds patience);

  // Gives up all runs outside this range, for good.
  void confine_to(RunRange range) {
    first_ = std::max<Word>(first_, range.first);
    end_ = std::min<Word>(end_, range.first + range.count);
  }

 private:
  void work() noexcept;
  Batch make_batch(RunRange range) const;
  void close();

  const ExperimentDesign& design_;
  std::atomic<Word> first_ = 0;
  std::atomic<Word> end_ = UINT64_MAX;
  std::mutex mutex_;
  std::condition_variable submitted_;
  std::condition_variable finished_;
  std::deque<RunRange> ranges_;
  std::deque<Batch> batches_;
  bool closed_ = false;
  std::list<BigStackThread> threads_;
};

std::size_t usable_cores();

// How many of `wanted` threads fit in the address space that this process is allowed.
std::size_t affordable_threads(std::size_t wanted);

}  // namespace devs
