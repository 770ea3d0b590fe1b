#include "compiler/explore/budget.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "runtime/data/signals.h"

namespace devsc::explore {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t default_memory = std::size_t{3} << 30;
constexpr std::size_t most_states = std::size_t{1} << 31;  // states are numbered in 32 bits

std::size_t machine_memory() {
  std::size_t bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::size_t container = 0; std::ifstream(path) >> container) bytes = std::min(bytes, container);
  }
  return bytes;
}

std::size_t peak_memory() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::size_t>(usage.ru_maxrss) << 10;
}

}  // namespace

SearchBudget::SearchBudget(std::optional<std::size_t> max_states)
    : max_states_(std::min(max_states.value_or(default_max_states), most_states)),
      memory_limit_(max_states ? machine_memory() / 4 * 3 : std::min(machine_memory() / 2, default_memory)),
      next_progress_(std::chrono::steady_clock::now() + 500ms) {}

SearchBudget::~SearchBudget() {
  if (progress_shown_) std::fputs("\r\033[K", stderr);
}

void SearchBudget::admit(std::size_t held, std::size_t most) {
  if (held >= most) {
    throw LimitReached(
        fmt::format("the search stopped at {} states; bound the counters and lists that behaviour depends on, or raise "
                    "--max-states",
                    most));
  }
  ++admitted_;
  watch_memory();
}

void SearchBudget::watch_memory() {
  if (devs::interrupted()) throw LimitReached("interrupted");
  const auto now = std::chrono::steady_clock::now();
  if (now < next_look_) return;
  const std::size_t used = peak_memory();
  if (used > memory_limit_) {
    throw LimitReached(
        fmt::format("the search stopped at {} MiB of memory; bound the counters and lists that behaviour depends on, "
                    "or give --max-states, which lets it use three quarters of the machine's memory",
                    memory_limit_ >> 20));
  }
  next_look_ = now + 20ms;
  if (now < next_progress_ || isatty(STDERR_FILENO) == 0) return;
  next_progress_ = now + 200ms;
  progress_shown_ = true;
  fmt::print(stderr, "\r\033[K{} states, {} MiB", admitted_, used >> 20);
}

}  // namespace devsc::explore
