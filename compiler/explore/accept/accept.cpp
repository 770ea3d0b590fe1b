// A segment is accepted if a path in whole ticks shows it, and rejected if none over real time does. Without windows
// every step falls on a tick and the two are the same; with them, a follower of each kind reads the rows.
#include "compiler/explore/accept.h"

#include <fmt/core.h>

#include "compiler/explore/accept/explain.h"
#include "compiler/explore/accept/rounds.h"
#include "compiler/explore/accept/single_path.h"
#include "compiler/explore/wording.h"
#include "runtime/data/input_error.h"
#include "runtime/data/output_file.h"

namespace devsc::explore {
namespace {

Verdict cannot_decide(const Network& network, const Halt& doubt) {
  return {devs::ExitStatus::Undecided, "cannot decide\n" + halt_text(network, doubt)};
}

// With no window and no rounds, the time of every step is known.
ProcessTime process_time_for(const Network& network, const AcceptOptions& options) {
  const auto opens_window = [](const Function& function) { return function.has(OpensWindow); };
  const bool is_open = options.repeat_from || std::ranges::any_of(network.program->functions, opens_window);
  return is_open ? ProcessTime::Clocks : ProcessTime::Absolute;
}

class Acceptor {
 public:
  Acceptor(const Network& network, const AcceptOptions& options)
      : network_(network),
        options_(options),
        budget_(options.max_states),
        events_(network, options.segments, options.until.value_or(time_inf)),
        slices_(network, process_time_for(network, options)),
        ticks_(slices_, options.run, Grain::WholeTicks, budget_) {
    if (slices_.exact().opens_windows()) real_.emplace(slices_, options.run, Grain::RealTime, budget_);
  }

  Verdict decide() {
    std::vector<Event> round;
    Event end;
    while (std::optional<Event> event = events_.next()) {
      end.time = event->time;
      if (event->time > options_.repeat_from.value_or(time_inf)) {
        budget_.watch_memory();
        round.push_back(std::move(*event));
      } else if (!pass(*event)) {
        return reject_event(*event);
      }
    }
    end.time = options_.until.value_or(end.time);
    if (!options_.repeat_from) return pass(end) ? judge_end() : reject_event(end);

    const Event start{*options_.repeat_from};
    if (start.time >= end.time) {
      throw devs::InputError(fmt::format("--repeat-from {} leaves nothing to repeat: the segment ends at {}",
                                         time_text(network_, start.time), time_text(network_, end.time)));
    }
    round.push_back(end);
    return pass(start) ? judge_rounds(round, end.time - start.time) : reject_event(start);
  }

 private:
  // The follower that explains the most.
  Follower& loosest() { return real_ ? *real_ : ticks_; }

  bool pass(const Event& event) {
    const bool in_ticks = ticks_.pass(event);
    return (real_ && real_->pass(event)) || in_ticks;
  }

  Verdict reject(const std::function<std::string()>& reason) {
    if (loosest().doubt()) return cannot_decide(network_, *loosest().doubt());
    return {devs::ExitStatus::Refuted, "rejected: " + reason()};
  }
  Verdict reject_event(const Event& event, std::size_t round = 0) {
    return reject([&] { return explain_event(loosest(), event, round, budget_); });
  }

  Verdict accepted(const Slice& slice) const {
    const std::string left_out = slice.left_out();
    const bool is_exact = &slice == &slices_.exact() || left_out == slices_.exact().left_out();
    return {devs::ExitStatus::Done, is_exact ? "accepted\n" : "accepted, leaving out " + left_out + "\n"};
  }

  Verdict only_in_real_time(const HaltPtr& doubt) const {
    return cannot_decide(network_, doubt ? *doubt : *needs_part_of_a_tick(network_, "the segment is a behaviour, but"));
  }

  static bool may_end(const Follower& follower) {
    return follower.is_alive() && std::ranges::any_of(follower.states(), [&](const State& state) {
             return state.place.owed == 0 && follower.tracker().machine().acceptance(state.place.config).unmet.empty();
           });
  }

  Verdict judge_end() {
    if (may_end(ticks_)) return accepted(ticks_.tracker().machine().slice());
    if (real_ && may_end(*real_)) return only_in_real_time(ticks_.doubt());
    return reject([&] { return explain_end(loosest()); });
  }

  // Playing rounds one by one finds the row at which all paths end, and gets past rounds that read `now`.
  Verdict judge_rounds(std::vector<Event>& round, Time period) {
    const auto search = [&](const Follower& follower) {
      return repeat_for_ever(follower, slices_.lean(), round, period, options_.run, budget_);
    };
    Repetition found;
    std::size_t work_before = 0;
    for (std::size_t number = 1;; ++number) {
      if (number == 1 || (found.missed_now && std::has_single_bit(number))) {
        found = search(loosest());
        const bool is_possible = found.stays_in_qa || found.doubt || loosest().doubt();
        const Repetition in_ticks = real_ && is_possible ? search(ticks_) : found;
        if (in_ticks.stays_in_qa) return accepted(slices_.lean());
        if (found.stays_in_qa) return only_in_real_time(in_ticks.doubt ? in_ticks.doubt : ticks_.doubt());
        if (found.hit_limit || (found.doubt && found.goes_on && !found.missed_now)) break;
        if (found.goes_on && !found.doubt) {
          return reject([] { return "the rows can repeat for ever, but no path comes to stay in accepting states\n"; });
        }
        if (number == 1) work_before = budget_.admitted();
      }
      for (const Event& event : round) {
        if (!pass(event)) return reject_event(event, number);
      }
      const bool could_still_decide = found.missed_now || !loosest().doubt();
      const bool is_too_long = budget_.admitted() - work_before > budget_.max_states() / (found.doubt ? 4 : 1);
      if (!could_still_decide || is_too_long || round.back().time >= time_inf - period) break;
      for (Event& event : round) event.time += period;
    }
    if (found.doubt) return cannot_decide(network_, *found.doubt);
    return reject([] { return "no path shows the rows for ever\n"; });
  }

  const Network& network_;
  const AcceptOptions& options_;
  SearchBudget budget_;
  EventReader events_;
  Slices slices_;
  Follower ticks_;
  std::optional<Follower> real_;
};

}  // namespace

devs::ExitStatus accept(const Network& network, const AcceptOptions& options) {
  Verdict verdict;
  const auto decide = [&] {
    const std::optional<Verdict> by_running = follow_single_path(network, options);
    verdict = by_running ? *by_running : Acceptor(network, options).decide();
  };
  if (const HaltPtr limit = within_limits(decide)) verdict = cannot_decide(network, *limit);
  devs::OutputFile out("-");
  out.write(verdict.text);
  out.commit();
  return verdict.status;
}

}  // namespace devsc::explore
