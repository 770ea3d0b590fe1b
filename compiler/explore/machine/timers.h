// Gives each wait and each `after` of a model in process form a clock of its own, so that it can begin or end at a time
// that nothing fixes. This works on the state of stdlib/_scheduler.devs, whose `now` the slice has replaced with 0.
//
// Invariant: between events the scheduler's heaps are empty, and its timers are in AtomState::timers. During an event
// they are in the heaps: due at 0 if they end in it, else at `inf`. So any other entry is new, and is due at its delay.
#pragma once

#include <functional>

#include "compiler/explore/machine/atom_state.h"

namespace devsc::explore {

// A ticket ends in its place in a table: that of the processes, or that of the arms.
inline std::size_t place_of(Int ticket) { return ticket & ((Int{1} << devs::task::slot_bits) - 1); }

inline ClockId clock_for(Timer::Heap heap, Int ticket, Atom atom, std::size_t atom_count) {
  return clock_for(heap == Timer::Afters ? ClockKind::After : ClockKind::Wait, place_of(ticket), atom, atom_count);
}

// One component's scheduler in its state variable, or a part of that.
class SchedulerState {
 public:
  SchedulerState(Type type, Value& value) : type_(type), value_(value) {}

  void put_timers(const Timers& timers, const std::function<bool(const Timer&)>& ends_now) const;
  // Replaces `timers` with those that are left. `wait_for` says what a new one's delay stands for. Throws LimitReached.
  void take_timers(Timers& timers, Atom atom, std::size_t atom_count,
                   const std::function<Wait(Timer::Heap, const Value& delay)>& wait_for) const;

  SchedulerState operator[](std::string_view field) const;
  // These two leave a part shared with the states that it was copied from, which saves memory and comparing.
  Int peek(std::size_t index, std::string_view field) const;
  void update(std::size_t index, std::string_view field, Int number) const;
  SchedulerState at(std::size_t index) const { return {type_->element, value_.own_items()[index]}; }
  Type type() const { return type_; }
  Value& value() const { return value_; }
  std::size_t size() const { return value_.items().size(); }
  Int get() const { return value_.as_int(); }
  void set(Int number) const { value_ = Value::of_int(number); }
  void clear() const;

 private:
  Type type_;
  Value& value_;
};

}  // namespace devsc::explore
