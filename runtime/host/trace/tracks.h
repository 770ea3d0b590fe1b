// Histories of bounded size. One that outgrows its quota is thinned evenly over time: it is cut into equal spans, of
// which each keeps only what a plot could show.
#pragma once

#include <string>
#include <vector>

#include "runtime/kernel/type_info.h"

namespace devs {

// The changes of one number. A span keeps its lowest, its highest and its last, so that no peak is lost.
class ValueTrack {
 public:
  struct Change {
    Time time;
    double value;
  };

  static constexpr std::size_t least_quota = 12;

  void add(Time time, double value, std::size_t quota);
  // Thins the latest changes as the earlier ones have been.
  void finish();

  const std::vector<Change>& changes() const { return changes_; }
  bool is_thinned() const { return span_ != 0; }

 private:
  void thin();

  std::vector<Change> changes_;
  Word span_ = 0;
};

// Events of one kind. A span keeps its first.
class EventTrack {
 public:
  struct LabelledEvent {
    Time time;
    std::string text;
  };

  // Whether add() would keep an event, so that the text of the others need not be made.
  bool wants(Time time) const { return span_ == 0 || time / span_ != events_.back().time / span_; }
  void add(Time time, std::string text, std::size_t quota);

  const std::vector<LabelledEvent>& events() const { return events_; }
  bool is_thinned() const { return span_ != 0; }

 private:
  std::vector<LabelledEvent> events_;
  Word span_ = 0;
};

}  // namespace devs
