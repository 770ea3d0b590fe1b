// `reachable`. One search finds whether the goal can be reached. A second has a clock that is never restarted, and
// takes the zones by its least value, as Dijkstra's method would (Behrmann and others, "Efficient Guiding Towards
// Cost-Optimality in UPPAAL", 2001).
#include "compiler/explore/verify/property_search.h"

namespace devsc::explore {
namespace {

constexpr const char* summary = "this path reaches it";

class GoalSearch : public PropertySearch {
 public:
  using PropertySearch::PropertySearch;

 private:
  Outcome decide(Grain grain) override {
    Search search(*this, grain, {});
    Reachable& reachable = search.reachable;
    std::optional<NodeId> found;
    const auto look = [&](NodeId node) {
      if (!found && reachable.store().place(node).marks.goal) found = node;
    };
    reachable.search(budget_, {.on_state = look, .has_seen_enough = [&] { return found.has_value(); }});
    count(search);
    first_doubt_ = reachable.doubt();
    if (!found) {
      if (grain == Grain::WholeTicks) return Outcome::BetweenTicks;
      return reachable.doubt() ? settle(Finding::Undecided, reachable.doubt()) : settle(Finding::Fails);
    }
    const std::vector<Step> path = reachable.path_to(*found);
    if (const auto timed = give_earliest_times(machine_, path)) return settle_by(*timed, Finding::Holds, summary);
    return is_possible(machine_, path) ? Outcome::BetweenTicks : Outcome::Unreal;
  }

  bool find_time() override {
    finding_.doubt = first_doubt_;
    if (finding_.doubt) return true;
    Search search(*this, Grain::RealTime, {Watch::SinceStart});
    Reachable& reachable = search.reachable;
    const auto lateness = [](const State& state) { return -state.zone.bound(now_clock, watch_clock); };
    std::optional<NodeId> found;
    const auto is_goal = [&](NodeId node) {
      if (reachable.store().place(node).marks.goal) found = node;
      return found.has_value();
    };
    reachable.search(budget_, {.rank = lateness, .is_sought = is_goal});
    finding_.doubt = reachable.doubt();
    if (finding_.doubt) return true;
    if (!found) throw std::logic_error("a goal that was reached is not found again");

    const Bound bound = reachable.store().state(*found).zone.bound(now_clock, watch_clock);
    const Extreme earliest{-constant_of(bound), bound == weak(constant_of(bound))};
    const std::vector<Step> path = reachable.path_to(*found);
    if (earliest_end(machine_, path) != earliest) return false;
    if (const auto timed = give_earliest_times(machine_, path)) settle_by(*timed, Finding::Holds, summary);
    finding_.time = earliest;
    return true;
  }

  HaltPtr first_doubt_;
};

}  // namespace

Finding check_reachable(const Slice& slice, bool all_ties, SearchBudget& budget, Effort& effort) {
  return GoalSearch(slice, all_ties, budget, effort).run();
}

}  // namespace devsc::explore
