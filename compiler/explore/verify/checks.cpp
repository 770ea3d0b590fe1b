// A check holds if it does over real time, and fails if it does in whole ticks. The search is over real time, and a
// failure nearly always has a path in whole ticks. Only when the one found has none is there a search over whole ticks.
#include "compiler/explore/verify/checks.h"

#include <fmt/core.h>

#include "compiler/explore/intervals/unsearched.h"
#include "compiler/explore/verify/longest_elapsed.h"
#include "compiler/explore/verify/open_network.h"
#include "compiler/explore/wording.h"

namespace devsc::explore {
namespace {

// Once a check has failed, the others get only this much more time.
constexpr std::size_t states_after_a_failure = 100'000;
constexpr std::size_t states_to_measure = 20'000;

bool is_zero(Lifetime lifetime) { return lifetime.hi == 0; }
bool is_bounded(Lifetime lifetime) { return lifetime.is_bounded(); }
bool is_scheduled(Lifetime lifetime) { return lifetime.lo != time_inf; }

class Checker {
 public:
  Checker(const Slice& slice, const std::set<Check>& checks, bool all_ties, SearchBudget& budget, Effort& effort)
      : network_(slice.network()),
        checks_(checks),
        all_ties_(all_ties),
        budget_(budget),
        effort_(effort),
        machine_(slice, {.lists_states = checks.contains(Check::Safety) && !slice.searches_every_failure()}, budget),
        precision_(machine_) {}

  std::map<Check, Finding> run() {
    for (const Check check : checks_) findings_[check].verdict = verdict_without_search(check);
    search(Grain::RealTime);
    for (int round = 0; round < Precision::most_widenings && !between_ticks_.empty() && !is_real_; ++round) {
      between_ticks_.clear();
      is_real_ = true;
      if (std::exchange(sees_progress_, true) || !has_doubtful_loop_) precision_.instants.widen();
      search(Grain::RealTime);
    }
    sees_progress_ = true;
    if (!between_ticks_.empty()) search(Grain::WholeTicks);
    for (const Check check : between_ticks_) {
      if (!is_open(check)) continue;
      cannot_decide(check,
                    is_real_ ? needs_part_of_a_tick(network_, "the check fails, but") : unconfirmed(network_, false));
    }
    if (checks_.contains(Check::Safety)) check_what_was_left_out();
    return std::move(findings_);
  }

 private:
  // The end of a finite path that fails.
  struct Lead {  // NOLINT(bugprone-exception-escape): as Step
    NodeId node;
    std::optional<Step> last = {};
  };

  Finding::Verdict verdict_without_search(Check check) const {
    if (check >= Check::Liveness && machine_.clauses().empty()) return Finding::NotMade;
    const auto exists = [&](const Port& port) { return network_.port_length(root_instance, port) > 0; };
    const bool listens = std::ranges::any_of(network_.model_of(root_instance).inputs, exists);
    return check == Check::Deadlock && listens ? Finding::Holds : Finding::Unfinished;
  }

  bool is_open(Check check) const {
    const auto finding = findings_.find(check);
    return finding != findings_.end() && finding->second.verdict == Finding::Unfinished;
  }
  void cannot_decide(Check check, HaltPtr doubt) { findings_[check] = {Finding::Undecided, std::move(doubt)}; }

  // An error only ends paths, so the other checks hold with or without one.
  void check_what_was_left_out() {
    if (findings_[Check::Safety].verdict != Finding::Holds) return;
    const auto measure = [&] {
      return longest_elapsed(machine_, precision_, all_ties_, 4 * effort_.states + states_to_measure, budget_);
    };
    HaltPtr doubt;
    const HaltPtr limit = within_limits([&] { doubt = find_unsearched_failure(machine_, measure); });
    if (limit || doubt) cannot_decide(Check::Safety, limit ? limit : doubt);
  }

  void search(Grain grain) {
    const auto open = [&](Check check) { return is_open(check); };
    while (std::ranges::any_of(checks_, open)) {
      try {
        return search_once(grain);
      } catch (const SearchAgain&) {
        continue;
      }
    }
  }

  void search_once(Grain grain) {
    // In whole ticks a lifetime of one tick can hold time up as one of 0 does, and so can a comparison of times from
    // the clock. There progress has to be seen.
    const bool times_progress = sees_progress_ && (is_open(Check::Liveness) || is_open(Check::Settles));
    OpenNetwork graph(machine_, precision_, grain, all_ties_,
                      times_progress ? Watch{Watch::Progress, precision_.stride} : Watch());
    Reachable reachable(graph);
    const std::map<Check, Lead> leads = find_leads(reachable);
    if (!sees_progress_) effort_ = {reachable.store().size(), graph.has_relied_on_order()};
    for (const Check check : checks_) {
      if (!is_open(check)) continue;
      HaltPtr doubt;
      const HaltPtr limit = within_limits([&] {
        if (leads.contains(check)) follow(reachable, check, leads.at(check));
        if (is_open(check)) doubt = look_for_cycles(reachable, check, times_progress);
      });
      if (!is_open(check) || grain == Grain::WholeTicks) continue;
      if (limit) {
        cannot_decide(check, limit);
      } else if (between_ticks_.contains(check)) {
        continue;
      } else if (reachable.doubt() || doubt) {
        cannot_decide(check, reachable.doubt() ? reachable.doubt() : doubt);
      } else if (reachable.is_finished()) {
        findings_[check].verdict = Finding::Holds;
      }
    }
  }

  std::map<Check, Lead> find_leads(Reachable& reachable) {
    std::map<Check, Lead> leads;
    std::size_t enough = SIZE_MAX;
    const auto note = [&](Check check, NodeId node, const Step* last = nullptr) {
      if (!is_open(check) || leads.contains(check)) return;
      leads[check] = {node, last != nullptr ? std::optional(*last) : std::nullopt};
      const auto is_led = [&](Check other) { return !is_open(other) || leads.contains(other); };
      enough = std::min(
          enough, std::ranges::all_of(checks_, is_led) ? 0 : 2 * reachable.store().size() + states_after_a_failure);
    };
    const auto on_state = [&](NodeId node) {
      const ConfigId config = reachable.store().place(node).config;
      const Acceptance& acceptance = machine_.acceptance(config);
      if (acceptance.halt) note(Check::Safety, node);
      if (machine_.any_lifetime(config, is_bounded)) return;
      if (!acceptance.unmet.empty()) {
        note(Check::Liveness, node);
        note(Check::Settles, node);
      }
      const bool ends_well = machine_[config].stopped || (!machine_.clauses().empty() && acceptance.unmet.empty());
      if (!ends_well && !machine_.any_lifetime(config, is_scheduled)) note(Check::Deadlock, node);
    };
    reachable.search(budget_, {on_state, [&](NodeId source, const Step& step) { note(Check::Safety, source, &step); },
                               [&] { return reachable.store().size() >= enough; }});
    return leads;
  }

  void follow(const Reachable& reachable, Check check, const Lead& lead) {
    Lasso path{reachable.path_to(lead.node), {}};
    if (lead.last) path.stem.push_back(*lead.last);
    const bool stays = check >= Check::Liveness;
    const auto clause = stays ? std::optional(unmet(reachable.store().place(lead.node).config)[0]) : std::nullopt;
    if (!confirm(check, path, clause)) between_ticks_.insert(check);
  }

  const std::vector<std::uint32_t>& unmet(ConfigId config) { return machine_.acceptance(config).unmet; }

  HaltPtr look_for_cycles(const Reachable& reachable, Check check, bool times_progress) {
    HaltPtr doubt;
    const auto ask = [&](const CycleQuery& query, std::optional<std::uint32_t> clause) {
      const CycleResult result = find_cycle(reachable, machine_, query, budget_,
                                            [&](const Lasso& lasso) { return confirm(check, lasso, clause); });
      if (result.verdict == CycleResult::Unconfirmed) between_ticks_.insert(check);
      if (!doubt) doubt = result.doubt;
    };
    CycleQuery query{.lets_time_pass = check != Check::Zeno, .makes_progress = times_progress && check != Check::Zeno};
    if (check == Check::Zeno) {
      query.stays_in = [&](ConfigId config) { return machine_.any_lifetime(config, is_zero); };
      query.takes_only = [&](ConfigId source, const Step& step) {
        const auto at_once = [&](Atom mover) {
          return is_zero(machine_.lifetime(source, mover)) ||
                 std::ranges::any_of(machine_.timers(source, mover), is_zero, &Timer::lifetime);
        };
        return step.move.kind == Move::Internal && !step.move.window && std::ranges::all_of(step.move.movers, at_once);
      };
      ask(query, {});
    } else if (check == Check::Settles) {
      query.passes_through = [&](ConfigId config) { return !unmet(config).empty(); };
      ask(query, {});
    }
    for (std::uint32_t clause = 0; check == Check::Liveness && is_open(check) && clause < machine_.clauses().size();
         ++clause) {
      query.stays_in = [&](ConfigId config) { return std::ranges::binary_search(unmet(config), clause); };
      ask(query, clause);
    }
    return doubt;
  }

  // Records the failure if the path can be given times. `clause` is the one that stays false, if one does.
  bool confirm(Check check, const Lasso& lasso, std::optional<std::uint32_t> clause) {
    const auto path = give_times(machine_, lasso, check == Check::Zeno ? Pace::Instant : Pace::Advancing);
    if (!path) {
      precision_.fit_stride_to(lasso);
      const bool is_loop = !lasso.loop.empty();
      has_doubtful_loop_ = has_doubtful_loop_ || is_loop;
      if (is_loop ? machine_.atoms().has_free_clocks() : !is_possible(machine_, lasso.stem)) is_real_ = false;
      return false;
    }
    Finding finding{Finding::Fails, nullptr, summary_of(check, clause.has_value()), replay(machine_, *path, budget_)};
    Story& story = finding.story;
    if (check == Check::Safety) story.text += halt_text(network_, *story.error);
    if (check >= Check::Liveness && lasso.loop.empty()) end_idly(network_, story);
    if (check >= Check::Liveness) story.text += clause_text(lasso, clause);
    findings_[check] = std::move(finding);
    return true;
  }

  static std::string summary_of(Check check, bool stays_false) {
    if (check == Check::Safety) return "this path ends in an error";
    if (check == Check::Zeno) return "this path takes endless steps at one instant";
    if (check == Check::Deadlock) return "after this path nothing is scheduled";
    return stays_false ? "on this path an `accepting` stays false"
                       : "on this path an `accepting` is false again and again";
  }

  std::string clause_text(const Lasso& lasso, std::optional<std::uint32_t> clause) {
    const std::string cause = clause ? "this stays false" : "this is false in every turn";
    for (const Step& step : lasso.loop) {
      if (!clause && step.target && !unmet(*step.target).empty()) clause = unmet(*step.target)[0];
    }
    const auto [instance, function] = machine_.clauses()[clause.value_or(0)];
    return halt_text(network_, {Halt::Undecided, cause, (*network_.program)[function].where, instance});
  }

  const Network& network_;
  const std::set<Check>& checks_;
  bool all_ties_;
  SearchBudget& budget_;
  Effort& effort_;
  Machine machine_;
  Precision precision_;
  std::map<Check, Finding> findings_;
  std::set<Check> between_ticks_;  // these have a path, but none in whole ticks so far
  bool is_real_ = true;            // whether those paths are known to exist over real time
  bool has_doubtful_loop_ = false;
  bool sees_progress_ = false;
};

}  // namespace

std::map<Check, Finding> make_checks(const Slice& slice, const std::set<Check>& checks, bool all_ties,
                                     SearchBudget& budget, Effort& effort) {
  return Checker(slice, checks, all_ties, budget, effort).run();
}

}  // namespace devsc::explore
