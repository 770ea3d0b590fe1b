// Follows a segment event by event, keeping only the states that explain it so far.
#pragma once

#include "compiler/explore/accept/tracker.h"

namespace devsc::explore {

// Following keeps whatever can overflow, as a run would, for as long as that costs little. When statistics start to
// tell otherwise equal states apart, or need a time that is not fixed, it goes on without them.
class Slices {
 public:
  Slices(const Network& network, ProcessTime process_time)
      : process_time_(process_time), exact_(network, Purpose::AcceptExactly, process_time) {}

  const Slice& exact() const { return exact_; }
  const Slice& lean() { return lean_ ? *lean_ : lean_.emplace(exact_.original(), Purpose::Accept, process_time_); }

 private:
  ProcessTime process_time_;
  Slice exact_;
  std::optional<Slice> lean_;
};

class Follower {
 public:
  Follower(Slices& slices, RunKey run, Grain grain, SearchBudget& budget);

  // Returns false if no path shows the event. Then the states stay as they were before it, for good.
  bool pass(const Event& event);

  bool is_alive() const { return alive_; }
  Tracker& tracker() const { return *tracker_; }
  Grain grain() const { return grain_; }
  // Just after the last event passed.
  const std::vector<State>& states() const { return states_; }
  Time time() const { return time_; }
  // Why some path, which might explain more, was not followed.
  const HaltPtr& doubt() const { return doubt_; }
  // An error that a path met on its way to the latest event.
  const HaltPtr& error() const { return error_; }

 private:
  struct Attempt {
    std::vector<State> states;
    HaltPtr doubt, error;

    void note(const HaltPtr& halt);
  };

  bool is_exact() const { return &tracker_->machine().slice() == &slices_.exact(); }
  bool advance(const std::function<void(Attempt&)>& search);
  void keep(Attempt& attempt, State state);
  void search_leg(const Leg& leg, Attempt& attempt);
  void move_to(const Slice& slice);

  Slices& slices_;
  RunKey run_;
  Grain grain_;
  SearchBudget& budget_;
  std::unique_ptr<Tracker> tracker_;
  std::size_t most_states_;
  std::size_t most_values_ = 0;
  std::vector<State> states_;
  Time time_ = 0;
  bool alive_ = true;
  HaltPtr doubt_, error_;
};

}  // namespace devsc::explore
