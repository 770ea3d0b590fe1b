// The histories of numbers, within a bounded size.
#pragma once

#include <vector>

#include "runtime/kernel/type_info.h"

namespace devs {

// What the tracks of one trace share. None is thinned until it is very long, or all together are.
struct TrackBudget {
  static constexpr std::size_t unthinned_in_all = 1'500'000;
  static constexpr std::size_t unthinned_in_one = 250'000;
  static constexpr std::size_t thinned_in_all = 1'000'000;
  static constexpr std::size_t thinned_in_one = 20'000;
  static constexpr std::size_t least_in_one = 12;

  std::size_t tracks = 0;
  std::size_t changes = 0;  // that were ever added
};

// The changes of one number. It is thinned evenly over time: it is cut into equal spans, of which each keeps its
// lowest, its highest and its last, so that no peak is lost.
class ValueTrack {
 public:
  struct Change {
    Time time;
    double value;
    bool is_ramp = false;  // the number has moved to it steadily since the last, and did not jump
  };

  explicit ValueTrack(TrackBudget& budget) : budget_(&budget) { ++budget.tracks; }

  void add(Change change);
  // In place of what it jumped to earlier in the same instant.
  void settle(Time time, double value);
  // Thins the latest changes as the earlier ones have been.
  void finish();

  const std::vector<Change>& changes() const { return changes_; }
  // 0 unless it is thinned.
  Word span() const { return span_; }

 private:
  void thin_if_full();
  void thin();

  TrackBudget* budget_;
  std::vector<Change> changes_;
  Word span_ = 0;
};

}  // namespace devs
