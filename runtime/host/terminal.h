// What a person sees on standard error: tables, and a progress line.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "runtime/kernel/type_info.h"

namespace devs {

using Clock = std::chrono::steady_clock;
using TextRows = std::vector<std::vector<std::string>>;

// The rows as lines, with their columns lined up.
std::string aligned(const TextRows& rows);

// `12,345`.
std::string grouped(Word count);

// `1 step`, `12,345 steps`.
std::string counted(Word count, const std::string& noun);

void tell(const std::string& text);

// One line that rewrites itself during long work. It shows only on a terminal, and leaves nothing behind.
class ProgressLine {
 public:
  explicit ProgressLine(bool quiet);
  ProgressLine(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  bool is_due() const { return enabled_ && Clock::now() >= due_; }

  // `fraction` is how much of the work is done, if that is known.
  void show(const std::string& state, std::optional<double> fraction);

  void clear() {
    if (visible_) erase();
  }

 private:
  void erase();

  bool enabled_;
  bool visible_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point due_;
};

// `45s`, `3min 20s`, `2h 5min`.
std::string duration_text(double seconds);

}  // namespace devs
