#include "compiler/explore/verify/timetable.h"

#include <set>

namespace devsc::explore {
namespace {

constexpr std::size_t most_relaxations = std::size_t{1} << 30;
constexpr std::size_t most_periods_tried = 1'000;
constexpr Wide unreached = -(Wide{1} << 120);

std::optional<std::size_t> on_a_cycle(const auto& causes) {
  std::vector<std::size_t> walked_from(causes.size(), SIZE_MAX);
  for (std::size_t start = 0; start < causes.size(); ++start) {
    std::size_t at = start;
    for (; causes[at] != nullptr && walked_from[at] == SIZE_MAX; at = causes[at]->earlier) walked_from[at] = start;
    if (walked_from[at] == start) return at;
  }
  return std::nullopt;
}

std::vector<ClockId> clocks_of(const Machine& machine, ConfigId config) {
  std::vector<ClockId> clocks{start_clock};
  machine.for_each_lifetime(config, [&](ClockId clock, Lifetime /*lifetime*/) { clocks.push_back(clock); });
  const std::size_t atoms = machine.atoms().count();
  for (Atom atom = 0; atom < atoms; ++atom) {
    for (std::size_t place = 0; place < machine.state(config, atom).instants; ++place)
      clocks.push_back(clock_for(ClockKind::Instant, place, atom, atoms));
  }
  return clocks;
}

}  // namespace

Timetable::Timetable(const Machine& machine, const Steps& stem, const Steps& loop, Pace pace)
    : machine_(machine), size_(stem.size() + loop.size()), loop_size_(loop.size()), pace_(pace) {
  const auto step_at = [&](std::size_t position) -> const Step& {
    return *(position < stem.size() ? stem[position] : loop[(position - stem.size()) % loop.size()]);
  };
  Origins after_one_turn;
  for (std::size_t position = 0; position < size_ + loop_size_; ++position) {
    const ConfigId source = position > 0 ? step_at(position - 1).target.value_or(0) : 0;
    if (position == size_) {
      for (const ClockId clock : clocks_of(machine, source)) origins_[clock].root = clock;
      after_one_turn = origins_;
    }
    follow(step_at(position), source, position);
  }
  if (!loop.empty()) require_repetition(loop.back()->target.value_or(0), after_one_turn);
}

Timetable::Origin Timetable::origin(ClockId clock, std::size_t position) const {
  if (clock == now_clock) return {position};
  const auto found = origins_.find(clock);
  return found != origins_.end() ? found->second : Origin();
}

void Timetable::follow(const Step& step, ConfigId source, std::size_t position) {
  if (position > 0) {
    require(position, position - 1, 0);
    const bool is_last = position + 1 == size_ + loop_size_;
    // Times never decrease, so it is enough that a lifetime is not overdue when its component's state or clock changes.
    machine_.for_each_lifetime(source, [&](ClockId clock, Lifetime lifetime) {
      if (!lifetime.is_bounded()) return;
      const Atom atom = clock % machine_.atoms().count();
      if (is_last || !step.target || machine_[*step.target].stopped || !step.copies.empty() ||
          machine_[source].states[atom] != machine_[*step.target].states[atom] ||
          std::ranges::binary_search(step.restarted, clock)) {
        require({clock, now_clock, lifetime.hi}, position);
      }
    });
  }
  for (const auto& [clock, relation, bound] : step.move.guards) {
    const Difference below{clock, now_clock, bound, true};
    require(relation == Guard::Below ? below : below.negated(), position);
  }
  for (const Difference& test : step.tests) require(test, position);

  std::vector<Origin> copied;
  for (const ClockCopy& copy : step.copies) {
    copied.push_back(origin(copy.source.from, position));
    copied.back().shift += copy.source.shift;
  }
  for (const ClockId clock : step.restarted) origins_[clock] = {position};
  for (std::size_t at = 0; at < copied.size(); ++at) origins_[step.copies[at].to] = copied[at];
  for (const Difference& test : step.later_tests) require(test, position);
}

void Timetable::require(const Difference& test, std::size_t position) {
  const Origin plus = origin(test.plus, position);
  const Origin minus = origin(test.minus, position);
  require(plus.position, minus.position, plus.shift - minus.shift - test.bound, test.strict);
  if (position >= size_) tested_roots_.emplace_back(plus.root, minus.root);
}

void Timetable::require(std::size_t later, std::size_t earlier, Wide gap, bool strict, int periods) {
  const auto turn = [&](std::size_t position) { return position < size_ ? 0 : 1; };
  const auto folded = [&](std::size_t position) { return position < size_ ? position : position - loop_size_; };
  const Constraint constraint{folded(later), folded(earlier), gap, periods + turn(earlier) - turn(later), strict};
  (constraint.later > constraint.earlier ? forward_ : backward_).push_back(constraint);
}

void Timetable::require_repetition(ConfigId config, const Origins& earlier) {
  const std::vector<ClockId> clocks = clocks_of(machine_, config);
  std::set<ClockId> growing;
  for (const ClockId clock : clocks) {
    const Origin& before = earlier.at(clock);
    const Origin& after = origins_.at(clock);
    if (pace_ == Pace::Advancing && before.position == after.position && before.shift == after.shift) {
      growing.insert(clock);
      continue;
    }
    require(after.position, before.position, after.shift - before.shift, false, 1);
    require(before.position, after.position, before.shift - after.shift, false, -1);
  }
  for (const ClockId clock : clocks)
    can_repeat_ = can_repeat_ && growing.contains(clock) == growing.contains(origins_.at(clock).root);
  for (const auto& [plus, minus] : tested_roots_)
    can_repeat_ = can_repeat_ && (!growing.contains(plus) || growing.contains(minus));
}

Time Timetable::roundest_unit() const {
  Time unit = devs::ticks_per_second(machine_.slice().unsliced().decimals);
  for (const auto* list : {&forward_, &backward_}) {
    for (const Constraint& constraint : *list) {
      while (constraint.gap % unit != 0) unit /= 10;
    }
  }
  return unit;
}

bool Timetable::solve(Time unit) {
  period_ = loop_size_ > 0 && pace_ == Pace::Advancing ? unit : 0;
  for (std::size_t tried = 0; can_repeat_ && tried < most_periods_tried; ++tried) {
    const auto cycle = relax(1, unit);
    if (!cycle) return true;
    const auto [gap, periods] = *cycle;
    if (period_ == 0 || periods >= 0) return false;
    const Wide stride = -periods * unit;
    period_ = (gap + stride - 1) / stride * unit;
  }
  return false;
}

Time Timetable::time(std::size_t position) const {
  if (times_[position] + period_ >= time_inf)
    throw LimitReached("a path that was found goes past the range of time; a coarser `resolution` reaches further");
  return static_cast<Time>(times_[position]);
}

// In a tick that is cut into more parts than there are steps, the parts that strict bounds take never add up to one.
bool Timetable::is_possible() { return !relax(static_cast<Wide>(size_) + 1, 1); }

std::optional<Extreme> Timetable::least(std::size_t to, std::size_t from) {
  const Wide parts = static_cast<Wide>(size_) + 1;
  if (relax(parts, 1, from) || times_[to] == unreached) return std::nullopt;
  const Wide rest = (times_[to] % parts + parts) % parts;
  return Extreme{(times_[to] - rest) / parts, rest == 0};
}

// Bellman and Ford's method, in sweeps forward and back. Returns the sums along a cycle that cannot be met, if any.
std::optional<std::pair<Wide, Wide>> Timetable::relax(Wide scale, Wide least_step, std::optional<std::size_t> from) {
  std::ranges::stable_sort(backward_, std::greater(), &Constraint::earlier);
  std::ranges::stable_sort(forward_, {}, &Constraint::later);
  times_.assign(size_, from ? unreached : 0);
  times_[from.value_or(0)] = 0;
  std::vector<const Constraint*> causes(size_);
  const auto gap_of = [&](const Constraint& each) { return each.gap * scale + (each.strict ? least_step : 0); };
  for (bool changed = true; std::exchange(changed, false);) {
    for (const auto* list : {&forward_, &backward_}) {
      for (const Constraint& constraint : *list) {
        const Wide earliest = times_[constraint.earlier] + gap_of(constraint) + constraint.periods * period_;
        if (times_[constraint.earlier] == unreached || earliest <= times_[constraint.later]) continue;
        times_[constraint.later] = earliest;
        causes[constraint.later] = &constraint;
        changed = true;
      }
      relaxations_ += list->size();
    }
    if (relaxations_ > most_relaxations) throw LimitReached("a path that was found is too long to be given times");
    if (const auto first = on_a_cycle(causes)) {
      std::pair<Wide, Wide> sums;
      std::size_t at = *first;
      do {
        sums.first += gap_of(*causes[at]);
        sums.second += causes[at]->periods;
        at = causes[at]->earlier;
      } while (at != *first);
      return sums;
    }
  }
  return std::nullopt;
}

}  // namespace devsc::explore
