// The messages and transitions of all components, in their order and within a bounded size.
#pragma once

#include <string>
#include <vector>

#include "runtime/kernel/type_info.h"

namespace devs {

struct LoggedEvent {
  enum class Kind : std::uint8_t { Input, Transition, Output };

  Time time;
  std::uint32_t component;
  Kind kind;
  std::string text;
};

// The run is cut into stretches of whole instants, each with about the same number of events. A log that outgrows its
// limit keeps every second stretch, then every fourth, and so on. So of any instant it has all events or none, and a
// message that seems to be lost was lost.
class EventLog {
 public:
  struct Stretch {
    Word number;
    Time from;
    Time to;
    bool kept;  // if not, it stands for all that were dropped in a row, and has no events
    std::vector<LoggedEvent> events;
  };

  // Once it has had more than `most_unthinned` events, it keeps at most `most_thinned`.
  EventLog(std::size_t most_unthinned, std::size_t most_thinned)
      : limit_(most_unthinned), most_thinned_(most_thinned) {}

  // Notes that an event has happened, and says whether to add() it.
  bool wants(Time time);
  void add(LoggedEvent event);

  const std::vector<Stretch>& stretches() const { return stretches_; }
  bool is_thinned() const { return is_thinned_; }

 private:
  void thin();
  void drop_unwanted();

  std::size_t limit_;
  std::size_t most_thinned_;
  std::vector<Stretch> stretches_;
  std::size_t in_last_stretch_ = 0;
  std::size_t size_ = 0;
  Word stride_ = 1;
  bool is_thinned_ = false;
};

}  // namespace devs
