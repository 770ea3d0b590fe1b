#include "compiler/explore/accept/rounds.h"

#include "compiler/explore/zones/cycles.h"

namespace devsc::explore {
namespace {

// A state's place says which event is next, so a cycle with any progress in it is a whole number of rounds.
class Rounds : public ZoneGraph {
 public:
  Rounds(const Follower& follower, Tracker& tracker, std::span<const Event> round, Time period)
      : follower_(follower), tracker_(tracker), round_(round), period_(period) {}

  void start(const Visit& visit) override {
    for (const State& given : follower_.states()) {
      State state = tracker_.adopt(follower_.tracker(), given);
      tracker_.let_time_pass(state, gap_before(0));
      visit({.move = {Move::Start}, .target = state.place.config}, &state);
    }
  }

  void expand(const State& state, const Visit& visit) override {
    const std::uint32_t row = state.place.row;
    tracker_.expand(state, {round_[row], gap_before(row), std::nullopt}, [&](const Step& step, State* next) {
      if (next != nullptr) {
        next->place.row = step.progress ? (row + 1) % round_.size() : row;
        tracker_.let_time_pass(*next, gap_before(next->place.row));
      }
      visit(step, next);
    });
  }

 private:
  Time gap_before(std::size_t row) const {
    return round_[row].time - (row > 0 ? round_[row - 1].time : round_.back().time - period_);
  }

  const Follower& follower_;
  Tracker& tracker_;
  std::span<const Event> round_;
  Time period_;
};

}  // namespace

Repetition repeat_for_ever(const Follower& follower, const Slice& slice, std::span<const Event> round, Time period,
                           RunKey run, SearchBudget& budget) {
  if (!follower.is_alive()) return {};
  Tracker tracker(slice, run, follower.grain(), Horizons::Nowhere, budget);
  Rounds rounds(follower, tracker, round, period);
  Machine& machine = tracker.machine();
  const auto in_qa = [&](ConfigId config) { return machine.acceptance(config).unmet.empty(); };
  for (;;) {
    try {
      Reachable reachable(rounds);
      reachable.search(budget, {});
      Repetition found{.doubt = reachable.doubt(), .hit_limit = !reachable.is_finished()};
      const auto has_cycle = [&](const CycleQuery& query) {
        const CycleResult result = find_cycle(reachable, machine, query, budget);
        if (!found.doubt) found.doubt = result.doubt;
        return result.verdict != CycleResult::None;
      };
      found.stays_in_qa = has_cycle({.stays_in = in_qa, .makes_progress = true});
      found.goes_on = found.stays_in_qa || (!machine.clauses().empty() && has_cycle({.makes_progress = true}));
      found.missed_now = tracker.missed_now();
      return found;
    } catch (const SearchAgain&) {
      continue;
    }
  }
}

}  // namespace devsc::explore
