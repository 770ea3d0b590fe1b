#include "compiler/explore/machine/tasks.h"

#include <algorithm>
#include <boost/container/flat_map.hpp>

#include "compiler/explore/machine/timers.h"
#include "compiler/ir/wire.h"

namespace devsc::explore {
namespace {

bool is_task(Type type) { return is(type, StructForm::Task); }

bool holds_tasks(Type type) {
  if (type == nullptr || is_scalar(type)) return false;
  const auto in_field = [](const devs::FieldInfo& field) { return holds_tasks(field.type); };
  return is_task(type) || holds_tasks(type->key) || holds_tasks(type->element) ||
         std::ranges::any_of(type->fields, in_field);
}

class Renumbering {
 public:
  Renumbering(const Model& model, std::uint32_t scheduler, AtomState& state, std::span<const std::size_t> with_tasks)
      : fields_(std::span(model.fields).subspan(model.first_state)),
        with_tasks_(with_tasks),
        state_(state),
        scheduler_(fields_[scheduler].type, state.variables[scheduler]),
        slots_(scheduler_["slots"]) {}

  void run(Atom atom, std::size_t atom_count) {
    rank_ages();
    for_each_task([&](Value& task) {
      const Int age = task.items()[0].as_int();
      if (age == 0) return;
      task.own_items()[0] = Value::of_int(new_ages_.at(age));
      task.own_items()[1] = Value::of_int(new_slots_.contains(age) ? new_slots_.at(age) : 0);
    });
    tidy_arms();
    for (Timer& timer : state_.timers) {
      timer.ticket = timer.heap == Timer::Afters ? static_cast<Int>(place_of(timer.ticket)) : new_slots_.at(timer.age);
      timer.age = new_ages_.at(timer.age);
      const ClockId old = std::exchange(timer.clock, clock_for(timer.heap, timer.ticket, atom, atom_count));
      if (old != timer.clock && !timer.anchor.source) timer.anchor.source = ClockSource{old};
    }
    std::ranges::sort(state_.timers, {}, &Timer::clock);
    move_slots();
    for (const char* scratch : {"current", "outcome", "candidate"}) scheduler_[scratch].set(0);
  }

 private:
  void for_each_task(const auto& visit) {
    for (const std::size_t variable : with_tasks_)
      change_parts(fields_[variable].type, state_.variables[variable], is_task, visit);
  }

  Int age_in(std::size_t slot) const { return slots_.peek(slot, "age"); }

  // The processes that have not ended get the first slots, the oldest first.
  void rank_ages() {
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
      if (age_in(slot) != 0) old_slots_.push_back(slot);
    }
    std::ranges::sort(old_slots_, {}, [&](std::size_t slot) { return age_in(slot); });
    for (std::size_t slot = 0; slot < old_slots_.size(); ++slot) {
      new_slots_[age_in(old_slots_[slot])] = static_cast<Int>(slot);
      new_ages_[age_in(old_slots_[slot])] = 0;
    }
    for_each_task([&](const Value& task) { new_ages_[task.items()[0].as_int()] = 0; });
    new_ages_.erase(0);
    Int births = 0;
    constexpr int name_bits = devs::task::name_bits;
    for (auto& [old, age] : new_ages_) age = (++births << name_bits) | (old & ((1 << name_bits) - 1));
    scheduler_["births"].set(births);
  }

  // An arm keeps its cell, whose number a frame may hold.
  void tidy_arms() {
    const SchedulerState arms = scheduler_["arms"];
    const SchedulerState tickets = scheduler_["arm_tickets"];
    if (arms.size() + scheduler_["lines"].size() == 0) return scheduler_["arms_opened"].set(0);
    for (std::size_t line = 0; line < scheduler_["lines"].size(); ++line)
      tidy_line(scheduler_["lines"].at(line), tickets);
    const SchedulerState lines = scheduler_["lines"];
    while (lines.size() > 0 && lines.at(lines.size() - 1)["tickets"].size() == 0)
      lines.value().own_items().remove(lines.size() - 1);

    std::vector<bool> is_free(arms.size());
    for (const Value& cell : scheduler_["free_arms"].value().items()) is_free[cell.as_int()] = true;
    for (; !is_free.empty() && is_free.back(); is_free.pop_back()) {
      arms.value().own_items().remove(is_free.size() - 1);
      tickets.value().own_items().remove(is_free.size() - 1);
    }
    scheduler_["free_arms"].clear();
    std::map<Int, std::size_t> by_order;
    for (std::size_t cell = is_free.size(); cell-- > 0;) {
      tickets.at(cell).set(static_cast<Int>(cell));
      if (is_free[cell]) {
        arms.at(cell).clear();
        scheduler_["free_arms"].value().own_items().push_back(Value::of_int(static_cast<Int>(cell)));
        continue;
      }
      by_order[arms.at(cell)["order"].get()] = cell;
      const Int what = arms.at(cell)["what"].get();
      arms.at(cell)["what"].set(what - static_cast<Int>(place_of(what)) + new_slots_.at(age_in(place_of(what))));
    }
    Int opened = 0;
    for (const auto& [order, cell] : by_order) arms.at(cell)["order"].set(++opened);
    scheduler_["arms_opened"].set(opened);
  }

  static void tidy_line(const SchedulerState& line, const SchedulerState& good) {
    const Value tickets = line["tickets"].value();
    const Int tested = line["tested"].get();
    line.clear();
    Int position = 0;
    for (const Value& ticket : tickets.items()) {
      const bool was_tested = position++ < tested;
      const std::size_t cell = place_of(ticket.as_int());
      if (good.at(cell).get() != ticket.as_int()) continue;
      line["tickets"].value().own_items().push_back(Value::of_int(static_cast<Int>(cell)));
      if (was_tested) line["tested"].set(line["tested"].get() + 1);
    }
  }

  // There is always a first slot, since a task that has ended points there.
  void move_slots() {
    const std::size_t count = std::max<std::size_t>(old_slots_.size(), 1);
    const bool keeps_places =
        old_slots_.size() == count && std::ranges::is_sorted(old_slots_) && old_slots_.back() == count - 1;
    const auto rearrange = [&](const SchedulerState& list) {
      if (keeps_places && list.size() == count) return;
      const Value old = std::exchange(list.value(), blank(list.type()));
      for (std::size_t slot = 0; slot < count; ++slot) {
        const bool is_there = slot < old_slots_.size() && old_slots_[slot] < old.items().size();
        list.value().own_items().push_back(is_there ? old.items()[old_slots_[slot]] : blank(list.type()->element));
      }
    };
    for (std::size_t variable = 0; variable < fields_.size(); ++variable) {
      if (fields_[variable].name == "$frames") rearrange({fields_[variable].type, state_.variables[variable]});
      if (fields_[variable].name == "$units") state_.variables[variable] = {};
    }
    const SchedulerState tickets = scheduler_["tickets"];
    rearrange(slots_);
    rearrange(tickets);
    for (std::size_t place = 0; place < count; ++place) {
      const auto number = static_cast<Int>(place);
      if (tickets.value().items()[place].as_int() != number) tickets.at(place).set(number);
      if (place == old_slots_.size()) break;
      slots_.update(place, "age", new_ages_.at(age_in(place)));
      slots_.update(place, "place", number);
      if (slots_.peek(place, "timed") == 0) slots_.update(place, "in_window", 0);
    }
    if (scheduler_["free_slots"].size() > 0) scheduler_["free_slots"].clear();
    if (old_slots_.empty()) scheduler_["free_slots"].value().own_items().push_back(Value::of_int(0));
  }

  std::span<const Field> fields_;
  std::span<const std::size_t> with_tasks_;
  AtomState& state_;
  SchedulerState scheduler_, slots_;
  Few<std::size_t, 16> old_slots_;                                       // by new slot
  boost::container::small_flat_map<Int, Int, 16> new_ages_, new_slots_;  // by old age
};

}  // namespace

std::vector<std::size_t> variables_with_tasks(const Model& model) {
  std::vector<std::size_t> found;
  for (std::size_t variable = 0; variable < model.state_count(); ++variable) {
    if (holds_tasks(model.fields[model.first_state + variable].type)) found.push_back(variable);
  }
  return found;
}

void renumber_tasks(const Model& model, std::uint32_t scheduler, std::span<const std::size_t> with_tasks,
                    AtomState& state, Atom atom, std::size_t atom_count) {
  Renumbering(model, scheduler, state, with_tasks).run(atom, atom_count);
}

}  // namespace devsc::explore
