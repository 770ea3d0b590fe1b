#include "compiler/explore/machine/timers.h"

#include <algorithm>
#include <array>

#include "compiler/ir/wire.h"

namespace devsc::explore {
namespace {

constexpr std::array heaps{std::pair(Timer::Waits, "waits"), std::pair(Timer::Windows, "windows"),
                           std::pair(Timer::Afters, "afters")};

}  // namespace

SchedulerState SchedulerState::operator[](std::string_view field) const {
  const devs::FieldInfo* found = std::ranges::find_if(
      type_->fields, [&](const devs::FieldInfo& each) { return each.name[0] == field[0] && each.name == field; });
  if (found == type_->fields.end()) throw std::logic_error("the scheduler has no field " + std::string(field));
  return {found->type, value_.own_items()[found - type_->fields.begin()]};
}

void SchedulerState::clear() const { value_ = blank(type_); }

void SchedulerState::put_timers(const Timers& timers, const std::function<bool(const Timer&)>& ends_now) const {
  for (const auto& [heap, name] : heaps) {
    std::vector<std::array<Int, 3>> entries;
    for (const Timer& timer : timers) {
      if (timer.heap == heap) entries.push_back({ends_now(timer) ? 0 : time_inf, timer.age, timer.ticket});
    }
    std::ranges::sort(entries);
    if (heap == Timer::Windows)
      (*this)["window_is_next"].value_ = Value::of_bool(!entries.empty() && entries[0][0] == 0);
    const SchedulerState list = (*this)[name]["heap"];
    for (const auto& [due, age, ticket] : entries) {
      Value value = blank(list.type_->element);
      const SchedulerState entry(list.type_->element, value);
      entry["due"].value_ = Value::of_int(due);
      entry["age"].value_ = Value::of_int(age);
      entry["ticket"].value_ = Value::of_int(ticket);
      list.value_.own_items().push_back(std::move(value));
    }
  }
}

void SchedulerState::take_timers(Timers& timers, Atom atom, std::size_t atom_count,
                                 const std::function<Wait(Timer::Heap, const Value& delay)>& wait_for) const {
  Timers left;
  for (const auto& [heap, name] : heaps) {
    const Value good = (*this)[heap == Timer::Afters ? "arm_tickets" : "tickets"].value_;
    const SchedulerState list = (*this)[name]["heap"];
    for (Value& value : list.value_.own_items()) {
      const SchedulerState entry(list.type_->element, value);
      const Int ticket = entry["ticket"].value_.as_int();
      if (good.items()[place_of(ticket)].as_int() != ticket) continue;
      const ClockId clock = clock_for(heap, ticket, atom, atom_count);
      const Value due = entry["due"].value_;
      if (due == Value::of_int(time_inf)) {
        left.push_back(*std::ranges::lower_bound(timers, clock, {}, &Timer::clock));
        continue;
      }
      const Wait wait = wait_for(heap, due);
      left.push_back({clock, wait.lifetime, heap, entry["age"].get(), ticket, wait.anchor});
    }
    (*this)[name].value_ = blank((*this)[name].type_);
  }
  (*this)["next_end"].value_ = Value::of_int(time_inf);
  (*this)["window_is_next"].value_ = Value::of_bool(false);
  std::ranges::sort(left, {}, &Timer::clock);
  timers = std::move(left);
}

}  // namespace devsc::explore
