#include "compiler/explore/verify/timed_path.h"

namespace devsc::explore {
namespace {

// A cycle of the zone graph may need several turns before its times repeat.
constexpr std::size_t most_turns = 12;
// And its clocks may need some to settle.
constexpr std::size_t most_turns_before = 3;

using Steps = Timetable::Steps;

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

// For a table that can be solved in ticks. `is_good` may refuse a solution in a coarser unit.
TimedPath in_round_times(Timetable& table, const Steps& stem, const Steps& loop, const auto& is_good) {
  for (Time unit = table.roundest_unit(); !table.solve(unit) || !is_good();) unit /= 10;
  TimedPath timed;
  for (const Step* step : stem) timed.stem.push_back({*step, table.time(timed.stem.size())});
  for (const Step* step : loop) timed.loop.push_back({*step, table.time(stem.size() + timed.loop.size())});
  timed.period = table.period();
  align_loop(timed);
  return timed;
}

bool always() { return true; }

// A path with one more step, in which nothing happens.
struct Waiting {
  Waiting(const Machine& machine, const std::vector<Step>& path)
      : steps(without_waits(path)), table(table_for(machine)) {
    for (std::size_t at = 0; at < steps.size(); ++at) since = steps[at]->progress ? at : since;
  }

  Timetable table_for(const Machine& machine) const {
    const Step pause{.move = {Move::Wait}, .target = steps.back()->target};
    Steps longer = steps;
    longer.push_back(&pause);
    return {machine, longer};
  }

  Steps steps;
  std::size_t since = 0;
  Timetable table;
};

}  // namespace

std::optional<TimedPath> give_times(const Machine& machine, const Lasso& path, Pace pace) {
  Steps stem = without_waits(path.stem);
  const Steps turn = without_waits(path.loop);
  if (turn.empty() != path.loop.empty()) return std::nullopt;
  const bool settles_slowly = !turn.empty() && machine.atoms().has_free_clocks();
  for (std::size_t before = 0; before <= (settles_slowly ? most_turns_before : 0); ++before) {
    Steps loop;
    for (std::size_t turns = turn.empty() || pace == Pace::Instant ? 1 : most_turns; turns > 0; --turns) {
      loop.insert(loop.end(), turn.begin(), turn.end());
      Timetable table(machine, stem, loop, pace);
      if (table.solve(1)) return in_round_times(table, stem, loop, always);
    }
    for (std::size_t turns = 1 << 2 * before; turns > 0; --turns) stem.insert(stem.end(), turn.begin(), turn.end());
  }
  return std::nullopt;
}

std::optional<TimedPath> give_earliest_times(const Machine& machine, const std::vector<Step>& path) {
  const Steps steps = without_waits(path);
  Timetable table(machine, steps);
  if (!table.solve(1)) return std::nullopt;
  const Time end = table.time(steps.size() - 1);
  const bool is_attained = table.least(steps.size() - 1, 0) == Extreme{end};
  return in_round_times(table, steps, {}, [&] { return !is_attained || table.time(steps.size() - 1) == end; });
}

std::optional<TimedPath> give_late_times(const Machine& machine, const std::vector<Step>& path, Time limit) {
  Waiting waiting(machine, path);
  Timetable& table = waiting.table;
  table.require_more_than(waiting.steps.size(), waiting.since, limit);
  if (!table.solve(1)) return std::nullopt;
  TimedPath timed = in_round_times(table, waiting.steps, {}, always);
  timed.waiting_since = table.time(waiting.since);
  timed.late_at = table.time(waiting.steps.size());
  return timed;
}

bool is_possible(const Machine& machine, const std::vector<Step>& path) {
  return Timetable(machine, without_waits(path)).is_possible();
}

std::optional<Extreme> earliest_end(const Machine& machine, const std::vector<Step>& path) {
  const Steps steps = without_waits(path);
  Timetable table(machine, steps);
  return table.is_possible() ? table.least(steps.size() - 1, 0) : std::nullopt;
}

std::optional<Extreme> longest_wait(const Machine& machine, const std::vector<Step>& path) {
  Waiting waiting(machine, path);
  if (!waiting.table.is_possible()) return std::nullopt;
  const std::optional<Extreme> least = waiting.table.least(waiting.since, waiting.steps.size());
  return least ? Extreme{-least->time, least->attained} : Extreme{time_inf, false};
}

}  // namespace devsc::explore
