// The lines of the model at which the processes of a trace's components wait.
#pragma once

#include <map>
#include <unordered_map>

#include "runtime/host/trace/variables.h"
#include "runtime/kernel/model.h"

namespace devs {

class WaitTracks {
 public:
  WaitTracks(Int decimals, TrackBudget& budget) : decimals_(decimals), budget_(budget) {}

  // A component's first processes wait before it is offered to the tracer. So a wait is held by its handle until the
  // component's transition claims it, and is dropped with the instant if none does.
  void hold(Word handle, const WaitInfo& wait);
  void claim(Word handle, std::size_t id, Time time);
  void drop_unclaimed() { held_ = {}; }
  void end_all(std::size_t id, Time time);

  // How many wait at each line.
  std::vector<PlottedVariable> take_counts(std::size_t id);
  PageData processes_data(std::size_t id) const;
  PageData lines_data() const;
  // From when on the processes' own lanes are not kept, if they outgrew their limit.
  std::optional<Time> lanes_end() const { return lanes_end_; }

 private:
  static constexpr int ended = -1;

  struct HeldWait {
    std::string process;
    int line;
  };

  struct Lane {
    std::string process;
    std::vector<std::pair<Time, int>> lines;
  };

  struct Waiter {
    int line;
    std::size_t lane;
  };

  struct Count {
    PlottedVariable variable;
    Int waiting = 0;
  };

  struct Component {
    std::unordered_map<std::string, Waiter> waiters;
    std::vector<Lane> lanes;
    std::map<int, Count> counts;
  };

  int line_of(const WaitInfo& wait);
  void move(Component& component, const HeldWait& wait, Time time);
  void count(Component& component, int line, Time time, Int change);

  Int decimals_;
  TrackBudget& budget_;
  std::map<std::string, int> line_numbers_;                 // by FILE:LINE
  std::vector<std::pair<std::string, std::string>> lines_;  // FILE:LINE, and its text
  std::unordered_map<Word, std::vector<HeldWait>> held_;
  std::unordered_map<std::size_t, Component> components_;
  std::size_t waits_in_lanes_ = 0;
  std::optional<Time> lanes_end_;
};

}  // namespace devs
