// Gives each wait and each `after` of a model in process form a clock of its own, so that it can begin or end at a time
// that nothing fixes. This works on the state of stdlib/_scheduler.devs, whose `now` the slice has replaced with 0.
//
// Invariant: between events the scheduler's heaps are empty, and its timers are in AtomState::timers. During an event
// they are in the heaps: due at 0 if they end in it, else at `inf`. So any other entry is new, and is due at its delay.
#pragma once

#include <functional>

#include "compiler/explore/machine/step.h"

namespace devsc::explore {

struct Timer {
  enum Heap : std::uint8_t { Waits, Windows, Afters };

  ClockId clock;
  Lifetime lifetime;
  Heap heap;
  Int age, ticket;  // as the scheduler has them

  bool operator==(const Timer&) const = default;
};
// In the order of their clocks.
using Timers = std::vector<Timer>;

// One component's scheduler, in its state variable.
class SchedulerState {
 public:
  SchedulerState(Type type, Value& value) : type_(type), value_(value) {}

  void put_timers(const Timers& timers, const std::function<bool(const Timer&)>& ends_now);
  // Replaces `timers` with those that are left, and adds the clocks of the new ones to `started`. A new window's delay
  // is its place in `windows`. Throws LimitReached.
  void take_timers(Timers& timers, Atom atom, std::size_t atom_count, std::span<const Lifetime> windows,
                   Few<ClockId, 8>& started);

 private:
  SchedulerState operator[](std::string_view field) const;

  Type type_;
  Value& value_;
};

}  // namespace devsc::explore
