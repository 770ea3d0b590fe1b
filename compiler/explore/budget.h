// What a search may use, and the line that shows how far it has got.
#pragma once

#include <chrono>
#include <optional>
#include <stdexcept>

namespace devsc::explore {

// A search cannot go on. what() says why, and what to do about it.
class LimitReached : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class SearchBudget {
 public:
  static constexpr std::size_t default_max_states = 5'000'000;

  // Whoever sets `max_states` may use more of the machine's memory than the default does.
  explicit SearchBudget(std::optional<std::size_t> max_states);
  SearchBudget(const SearchBudget&) = delete;
  ~SearchBudget();

  std::size_t max_states() const { return max_states_; }
  // In all searches so far.
  std::size_t admitted() const { return admitted_; }

  // Counts a new state in a search that has `held` already and may have `most`. Throws LimitReached.
  void admit(std::size_t held, std::size_t most);
  // For any loop that allocates. Throws LimitReached.
  void watch_memory();
  // Leaves room to look for failures among the states that filled the memory.
  void allow_overdraft() { memory_limit_ += memory_limit_ / 8; }

 private:
  std::size_t max_states_;
  std::size_t memory_limit_;
  std::size_t admitted_ = 0;
  std::chrono::steady_clock::time_point next_look_, next_progress_;
  bool progress_shown_ = false;
};

}  // namespace devsc::explore
