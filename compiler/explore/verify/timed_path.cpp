// The times of a path are the least solution of difference constraints. A loop is unrolled twice, and its second turn
// is the first one plus an unknown period. Every later turn then has the constraints of the second.
#include "compiler/explore/verify/timed_path.h"

namespace devsc::explore {
namespace {

// A cycle of the zone graph may need several turns before its times repeat.
constexpr std::size_t most_turns = 12;
constexpr std::size_t most_relaxations = std::size_t{1} << 30;

using Steps = std::vector<const Step*>;

// time[later] - time[earlier] >= gap + periods * period, or > if it is strict.
struct Constraint {
  std::size_t later, earlier;
  Wide gap;
  int periods;
  bool strict;
};

class Timetable {
 public:
  Timetable(const Machine& machine, const Steps& stem, const Steps& loop)
      : machine_(machine), size_(stem.size() + loop.size()), loop_size_(loop.size()) {
    std::vector<std::size_t> restarted_at(machine.atoms().count());
    const auto step_at = [&](std::size_t position) -> const Step& {
      return *(position < stem.size() ? stem[position] : loop[(position - stem.size()) % loop.size()]);
    };
    const std::size_t end = size_ + loop_size_;
    for (std::size_t position = 1; position < end; ++position) {
      const Step& step = step_at(position);
      const ConfigId source = step_at(position - 1).target.value_or(0);
      require(position, position - 1, 0);
      for (const auto& [clock, relation, bound] : step.move.guards) {
        if (relation == Guard::AtLeast) require(position, restarted_at[clock], bound);
        if (relation == Guard::Below) require(restarted_at[clock], position, -bound, true);
      }
      // Times never decrease, so it is enough that a lifetime is not overdue when it ends.
      const auto not_overdue = [&](Atom atom) {
        const Lifetime lifetime = machine.lifetime(source, atom);
        if (lifetime.is_bounded()) require(restarted_at[atom], position, -lifetime.hi);
      };
      for (Atom atom = 0; position + 1 == end && atom < restarted_at.size(); ++atom) not_overdue(atom);
      for (const Atom atom : step.restarted) {
        not_overdue(atom);
        restarted_at[atom] = position;
      }
    }
    std::ranges::stable_sort(backward_, std::greater(), &Constraint::earlier);
    std::ranges::stable_sort(forward_, {}, &Constraint::later);
  }

  // The largest power of ten, up to a second, that divides every bound.
  Time roundest_unit() const {
    Time unit = devs::ticks_per_second(machine_.slice().unsliced().decimals);
    for (const auto* list : {&forward_, &backward_}) {
      for (const Constraint& constraint : *list) {
        while (constraint.gap % unit != 0) unit /= 10;
      }
    }
    return unit;
  }

  bool solve(Time unit, Pace pace) {
    for (period_ = loop_size_ > 0 && pace == Pace::Advancing ? unit : 0;;) {
      const auto cycle = relax(unit);
      if (!cycle) return true;
      const auto [gap, periods] = *cycle;
      if (period_ == 0 || periods >= 0) return false;
      const Wide stride = -periods * unit;
      period_ = (gap + stride - 1) / stride * unit;
    }
  }

  Time time(std::size_t position) const {
    if (times_[position] + period_ >= time_inf) {
      throw LimitReached("a failing path goes past the range of time; a coarser `resolution` reaches further");
    }
    return static_cast<Time>(times_[position]);
  }
  Time period() const { return static_cast<Time>(period_); }

 private:
  void require(std::size_t later, std::size_t earlier, Time gap, bool strict = false) {
    const auto turn = [&](std::size_t position) { return position < size_ ? 0 : 1; };
    const auto folded = [&](std::size_t position) { return position < size_ ? position : position - loop_size_; };
    const Constraint constraint{folded(later), folded(earlier), gap, turn(earlier) - turn(later), strict};
    (constraint.later > constraint.earlier ? forward_ : backward_).push_back(constraint);
  }

  // Bellman and Ford's method, in sweeps forward and back. Returns the sums along a cycle that cannot be met, if any.
  std::optional<std::pair<Wide, Wide>> relax(Time unit) {
    times_.assign(size_, 0);
    std::vector<const Constraint*> causes(size_);
    const auto gap_of = [&](const Constraint& constraint) { return constraint.gap + (constraint.strict ? unit : 0); };
    for (bool changed = true; std::exchange(changed, false);) {
      for (const auto* list : {&forward_, &backward_}) {
        for (const Constraint& constraint : *list) {
          const Wide earliest = times_[constraint.earlier] + gap_of(constraint) + constraint.periods * period_;
          if (earliest <= times_[constraint.later]) continue;
          times_[constraint.later] = earliest;
          causes[constraint.later] = &constraint;
          changed = true;
        }
        relaxations_ += list->size();
      }
      if (relaxations_ > most_relaxations) throw LimitReached("a failing path is too long to be given times");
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

  static std::optional<std::size_t> on_a_cycle(const std::vector<const Constraint*>& causes) {
    std::vector<std::size_t> walked_from(causes.size(), SIZE_MAX);
    for (std::size_t start = 0; start < causes.size(); ++start) {
      std::size_t at = start;
      for (; causes[at] != nullptr && walked_from[at] == SIZE_MAX; at = causes[at]->earlier) walked_from[at] = start;
      if (walked_from[at] == start) return at;
    }
    return std::nullopt;
  }

  const Machine& machine_;
  std::size_t size_, loop_size_;
  std::vector<Constraint> forward_, backward_;
  std::vector<Wide> times_;
  Wide period_ = 0;
  std::size_t relaxations_ = 0;
};

Steps without_waits(const std::vector<Step>& steps) {
  Steps kept;
  for (const Step& step : steps) {
    if (step.move.kind != Move::Wait) kept.push_back(&step);
  }
  return kept;
}

// Turns the loop until it starts with a delay, as a repeating segment does.
void align_loop(TimedPath& path) {
  path.start = path.stem.back().time;
  if (path.period == 0) return;
  const Time first = path.loop.front().time;
  const Time last_but_a_period = path.loop.back().time - path.period;
  if (path.start <= last_but_a_period && last_but_a_period < first) {
    path.start = last_but_a_period;
    return;
  }
  path.start = first;
  const auto later = std::ranges::find_if(path.loop, [&](const TimedStep& step) { return step.time > first; });
  path.stem.insert(path.stem.end(), path.loop.begin(), later);
  std::for_each(path.loop.begin(), later, [&](TimedStep& step) { step.time += path.period; });
  std::rotate(path.loop.begin(), later, path.loop.end());
}

}  // namespace

std::optional<TimedPath> give_times(const Machine& machine, const Lasso& path, Pace pace) {
  const Steps stem = without_waits(path.stem);
  const Steps turn = without_waits(path.loop);
  if (turn.empty() != path.loop.empty()) return std::nullopt;
  Steps loop;
  for (std::size_t turns = turn.empty() || pace == Pace::Instant ? 1 : most_turns; turns > 0; --turns) {
    loop.insert(loop.end(), turn.begin(), turn.end());
    Timetable table(machine, stem, loop);
    if (!table.solve(1, pace)) continue;
    for (Time unit = table.roundest_unit(); !table.solve(unit, pace);) unit /= 10;
    TimedPath timed;
    for (const Step* step : stem) timed.stem.push_back({*step, table.time(timed.stem.size())});
    for (const Step* step : loop) timed.loop.push_back({*step, table.time(stem.size() + timed.loop.size())});
    timed.period = table.period();
    align_loop(timed);
    return timed;
  }
  return std::nullopt;
}

}  // namespace devsc::explore
