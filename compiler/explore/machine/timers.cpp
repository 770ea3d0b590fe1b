#include "compiler/explore/machine/timers.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "compiler/ir/wire.h"

namespace devsc::explore {
namespace {

constexpr std::array heaps{std::pair(Timer::Waits, "waits"), std::pair(Timer::Windows, "windows"),
                           std::pair(Timer::Afters, "afters")};

std::size_t number_of(Type type, std::string_view field) {
  const devs::FieldInfo* found = std::ranges::find_if(type->fields, [&](const devs::FieldInfo& each) {
    return each.name[0] == field[0] && std::strncmp(each.name, field.data(), field.size()) == 0 &&
           each.name[field.size()] == 0;
  });
  if (found == type->fields.end()) throw std::logic_error("the scheduler has no field " + std::string(field));
  return found - type->fields.begin();
}

}  // namespace

SchedulerState SchedulerState::operator[](std::string_view field) const {
  const std::size_t number = number_of(type_, field);
  return {type_->fields[number].type, value_.own_items()[number]};
}

Int SchedulerState::peek(std::size_t index, std::string_view field) const {
  return value_.items()[index].items()[number_of(type_->element, field)].as_int();
}

void SchedulerState::update(std::size_t index, std::string_view field, Int number) const {
  if (peek(index, field) != number) at(index)[field].set(number);
}

void SchedulerState::clear() const { value_ = blank(type_); }

void SchedulerState::put_timers(const Timers& timers, const std::function<bool(const Timer&)>& ends_now) const {
  for (const auto& [heap, name] : heaps) {
    Few<std::array<Int, 3>> entries;
    for (const Timer& timer : timers) {
      if (timer.heap == heap) entries.push_back({ends_now(timer) ? 0 : time_inf, timer.age, timer.ticket});
    }
    if (entries.empty()) continue;
    std::ranges::sort(entries);
    if (heap == Timer::Windows) (*this)["window_is_next"].value_ = Value::of_bool(entries[0][0] == 0);
    const SchedulerState list = (*this)[name]["heap"];
    const Type entry = list.type_->element;
    const std::array places{number_of(entry, "due"), number_of(entry, "age"), number_of(entry, "ticket")};
    Value::Items& items = list.value_.own_items();
    items.reserve(entries.size() + 1);
    for (const std::array<Int, 3>& numbers : entries) {
      std::vector<Value> fields(places.size());
      for (std::size_t at = 0; at < places.size(); ++at) fields[places[at]] = Value::of_int(numbers[at]);
      items.push_back(Value::of_items(Value::Items(std::move(fields))));
    }
  }
}

void SchedulerState::take_timers(Timers& timers, Atom atom, std::size_t atom_count,
                                 const std::function<Wait(Timer::Heap, const Value& delay)>& wait_for) const {
  Timers left;
  left.reserve(timers.size());
  for (const auto& [heap, name] : heaps) {
    const Value good = (*this)[heap == Timer::Afters ? "arm_tickets" : "tickets"].value_;
    const SchedulerState whole = (*this)[name];
    const std::size_t list = number_of(whole.type_, "heap");
    const Type type = whole.type_->fields[list].type->element;
    const std::size_t due_at = number_of(type, "due"), ticket_at = number_of(type, "ticket");
    for (const Value& entry : whole.value_.items()[list].items()) {
      const Int ticket = entry.items()[ticket_at].as_int();
      if (good.items()[place_of(ticket)].as_int() != ticket) continue;
      const ClockId clock = clock_for(heap, ticket, atom, atom_count);
      const Value& due = entry.items()[due_at];
      if (due == Value::of_int(time_inf)) {
        left.push_back(*std::ranges::lower_bound(timers, clock, {}, &Timer::clock));
        continue;
      }
      const Wait wait = wait_for(heap, due);
      left.push_back({clock, wait.lifetime, heap, entry.items()[number_of(type, "age")].as_int(), ticket, wait.anchor});
    }
    if (!whole.value_.items()[list].items().empty() || whole.value_.items()[number_of(whole.type_, "stale")] != Value())
      whole.clear();
  }
  (*this)["next_end"].value_ = Value::of_int(time_inf);
  (*this)["window_is_next"].value_ = Value::of_bool(false);
  std::ranges::sort(left, {}, &Timer::clock);
  timers = std::move(left);
}

}  // namespace devsc::explore
