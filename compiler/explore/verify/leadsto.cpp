// `leadsto`. A clock runs while the goal is awaited, and its greatest value in any zone is the longest wait. If that is
// finite, no behaviour in which time grows without bound can wait for ever. If it is not, the search would not end; so
// once a wait has grown long, there is a look for a cycle in which the goal never comes.
#include <fmt/core.h>

#include "compiler/explore/verify/property_search.h"
#include "compiler/explore/wording.h"

namespace devsc::explore {
namespace {

// How long a wait may grow before that look, in the longest lifetimes.
constexpr Wide patience_without_limit = 8;
constexpr Wide patience_with_limit = 64;
constexpr Wide patience_after_doubt = 1'024;
constexpr std::size_t most_candidates = 16;

constexpr const char* never_comes = "on this path what is awaited never comes";

class LeadstoSearch : public PropertySearch {
 public:
  LeadstoSearch(const Slice& slice, bool all_ties, SearchBudget& budget, Effort& effort)
      : PropertySearch(slice, all_ties, budget, effort) {
    if (property_.limit) limit_ = machine_.atoms().judge(instance_, property_.limit, {}).as_int();
  }

 private:
  // What one search with the clock has seen.
  struct Waits {
    bool is_triggered = false;
    Bound longest = weak(0);
    std::vector<NodeId> longest_at = {};
    std::optional<NodeId> late = {};  // or, without a limit, idle
    bool is_overlong = false;
    HaltPtr error = {};  // that ends a path while it waits
  };

  bool has_limit() const { return limit_ != time_inf; }

  Waits measure(Search& search, Grain grain, std::optional<Wide> patience) {
    const Store& store = search.reachable.store();
    const Bound too_long = grain == Grain::RealTime ? strict(Wide{limit_} + 1) : weak(Wide{limit_} + 1);
    Waits waits;
    Time longest_lifetime = 1;
    const auto on_state = [&](NodeId node) {
      const Place& place = store.place(node);
      waits.is_triggered = waits.is_triggered || place.marks.trigger;
      if (!place.is_waiting || waits.late) return;
      bool is_idle = true;
      machine_.for_each_lifetime(place.config, [&](ClockId /*clock*/, Lifetime lifetime) {
        if (lifetime.is_bounded()) longest_lifetime = std::max(longest_lifetime, lifetime.hi);
        is_idle = is_idle && !lifetime.is_bounded();
      });
      const Bound wait = store.state(node).zone.bound(watch_clock, now_clock);
      if (has_limit() ? wait >= too_long : is_idle) waits.late = node;
      const Wide unit = std::max(longest_lifetime, precision_.instants.longest());
      if (wait == unbounded || (patience && constant_of(wait) > *patience * unit)) waits.is_overlong = true;
      if (wait > waits.longest) waits.longest_at.clear();
      waits.longest = std::max(waits.longest, wait);
      if (wait == waits.longest && waits.longest_at.size() < most_candidates) waits.longest_at.push_back(node);
    };
    const auto on_error = [&](NodeId source, const Step& /*step*/) {
      if (waits.error || source == no_node || !store.place(source).is_waiting) return;
      waits.error = std::make_shared<Halt>(
          Halt{Halt::Undecided,
               "a path ends in an error while this is still awaited; the check `safety` shows one that fails",
               property_.where, instance_});
    };
    search.reachable.search(budget_, {on_state, on_error, [&] { return waits.late || waits.is_overlong; }});
    return waits;
  }

  Outcome decide(Grain grain) override {
    std::optional<Wide> patience = has_limit() ? patience_with_limit : patience_without_limit;
    std::optional<CycleResult> cycle;
    for (;;) {
      const Time exact_to = has_limit() && grain == Grain::WholeTicks ? limit_ + 1 : limit_;
      Search search(*this, grain, {Watch::Waiting, exact_to});
      const Waits waits = measure(search, grain, patience);
      count(search);
      if (waits.late) return show_late(search.reachable.path_to(*waits.late));
      if (!waits.is_overlong)
        return grain == Grain::RealTime ? conclude(search.reachable, waits) : Outcome::BetweenTicks;
      if (cycle) {
        if (cycle->doubt && grain == Grain::RealTime) return settle(Finding::Undecided, cycle->doubt);
        return machine_.atoms().has_free_clocks() ? Outcome::Unreal : Outcome::BetweenTicks;
      }
      cycle = find_endless_wait(grain);
      if (cycle->verdict == CycleResult::Confirmed) return Outcome::Settled;
      const bool must_end = has_limit() || (cycle->verdict == CycleResult::None && !cycle->doubt);
      patience = must_end ? std::nullopt : std::optional(patience_after_doubt);
    }
  }

  Outcome show_late(const std::vector<Step>& path) {
    const auto timed =
        has_limit() ? give_late_times(machine_, path, limit_) : give_times(machine_, {path, {}}, Pace::Instant);
    if (!timed) {
      const std::optional<Extreme> wait = longest_wait(machine_, path);
      return wait && (wait->time > limit_ || wait->time == time_inf) ? Outcome::BetweenTicks : Outcome::Unreal;
    }
    settle_by(*timed, Finding::Fails, has_limit() ? "on this path it is late" : never_comes);
    Story& story = finding_.story;
    if (has_limit()) {
      story.end = timed->late_at;
      story.text += fmt::format("  then time passes until {}; it has been awaited since {}\n",
                                time_text(network_, timed->late_at), time_text(network_, timed->waiting_since));
    } else {
      end_idly(network_, story);
    }
    return Outcome::Settled;
  }

  // A cycle that may hold time up is searched for again with steps that show progress.
  CycleResult find_endless_wait(Grain grain) {
    const auto confirm = [&](const Lasso& lasso) {
      const auto timed = give_times(machine_, lasso, Pace::Advancing);
      timed ? static_cast<void>(settle_by(*timed, Finding::Fails, never_comes)) : precision_.fit_stride_to(lasso);
      return timed.has_value();
    };
    CycleResult result;
    for (const bool sees_progress : {false, true}) {
      Search search(*this, grain, sees_progress ? Watch{Watch::Progress, precision_.stride} : Watch());
      search.reachable.search(budget_, {});
      const CycleQuery query{.stays_waiting = true, .lets_time_pass = true, .makes_progress = sees_progress};
      result = find_cycle(search.reachable, machine_, query, budget_, confirm);
      if (!result.doubt) result.doubt = search.reachable.doubt();
      if (result.verdict != CycleResult::Unconfirmed) break;
    }
    return result;
  }

  Outcome conclude(const Reachable& reachable, const Waits& waits) {
    if (reachable.doubt() || waits.error)
      return settle(Finding::Undecided, reachable.doubt() ? reachable.doubt() : waits.error);
    settle(Finding::Holds);
    finding_.is_vacuous = !waits.is_triggered;
    confirm_longest(reachable, waits);
    return Outcome::Settled;
  }

  void confirm_longest(const Reachable& reachable, const Waits& waits) {
    const Extreme longest{constant_of(waits.longest), waits.longest == weak(constant_of(waits.longest))};
    const auto attains = [&](NodeId node) { return longest_wait(machine_, reachable.path_to(node)) == longest; };
    if (waits.is_triggered && (longest.time == 0 || std::ranges::any_of(waits.longest_at, attains)))
      finding_.time = longest;
  }

  // The first search has nearly always found it.
  bool find_time() override {
    if (finding_.time || finding_.is_vacuous) return true;
    Search search(*this, Grain::RealTime, {Watch::Waiting, limit_});
    const Waits waits = measure(search, Grain::RealTime, patience_after_doubt);
    if (!search.reachable.is_finished() || search.reachable.doubt()) return false;
    finding_.is_vacuous = !waits.is_triggered;
    confirm_longest(search.reachable, waits);
    return finding_.time || finding_.is_vacuous;
  }

  Time limit_ = time_inf;
};

}  // namespace

Finding check_leadsto(const Slice& slice, bool all_ties, SearchBudget& budget, Effort& effort) {
  return LeadstoSearch(slice, all_ties, budget, effort).run();
}

}  // namespace devsc::explore
