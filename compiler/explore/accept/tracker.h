// The steps of a network on its way from one event of a segment to the next. The watch shows the time since the first.
#pragma once

#include "compiler/explore/accept/events.h"
#include "compiler/explore/zones/moves.h"
#include "compiler/explore/zones/reachable.h"
#include "compiler/explore/zones/timing.h"

namespace devsc::explore {

struct Leg {
  const Event& event;
  Time gap;                    // since the event before
  std::optional<Time> origin;  // the time of that one, unless the leg repeats
};

class Tracker {
 public:
  // `next` is null if the step halts. No time has passed in it yet, and the step is `progress` if it shows the event.
  using Visit = std::function<void(const Step& step, State* next)>;
  using Preview = std::function<void(const Step& step, State* next, ClockRange when, bool values_vary)>;

  Tracker(const Slice& slice, RunKey run, Grain grain, Horizons::Start horizons, SearchBudget& budget);
  Tracker(const Tracker&) = delete;

  Machine& machine() { return machine_; }
  State adopt(const Tracker& other, const State& state);

  void start(const Visit& visit);
  // Until the watch shows `gap` at most.
  void let_time_pass(State& state, Time gap) const;
  // The silent steps, and those that show the event.
  void expand(const State& state, const Leg& leg, const Visit& visit);
  // Every internal step, whatever it shows, with the range of the watch in which it can happen.
  void preview(const State& state, Time origin, const Preview& visit);

  // Whether a leg that repeats has read `now`.
  bool missed_now() const { return missed_now_; }

 private:
  class LegReadings;

  ClockUses uses(ConfigId config, Time gap = time_inf) const;
  void arrive(const Step& step, Place place, const Zone& before, const Visit& visit) const;
  void pay_owed(const State& state, const Leg& leg, const Visit& visit) const;
  void take_silently(const State& state, const Leg& leg, const Move& move, const Zone& zone, const Visit& visit);
  void take_showing(const State& state, const Leg& leg, const Move& move, const Zone& zone, const Visit& visit);

  Machine machine_;
  Horizons horizons_;
  Timing timing_;
  Moves moves_;
  bool missed_now_ = false;
};

}  // namespace devsc::explore
