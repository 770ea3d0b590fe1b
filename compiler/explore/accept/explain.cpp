#include "compiler/explore/accept/explain.h"

#include <fmt/format.h>

#include <set>

#include "compiler/explore/wording.h"

namespace devsc::explore {
namespace {

constexpr std::size_t most_steps_previewed = 50'000;
constexpr std::size_t most_states_past_the_event = 1'000;
constexpr std::size_t most_lines = 12;

const Network& network_of(const Follower& follower) { return follower.tracker().machine().slice().network(); }

std::string owed_by(const Follower& follower, const Place& place) {
  const Bag& owed = follower.tracker().machine().atoms().messages(place.owed);
  return list_of(network_of(follower), true, std::span(owed).subspan(place.shown));
}

// What can be seen next from a follower's states, if no input comes.
class Prospects {
 public:
  Prospects(const Follower& follower, Time gap, SearchBudget& budget)
      : follower_(follower), network_(network_of(follower)), gap_(gap), budget_(budget) {
    const HaltPtr limit = within_limits([&] {
      for (const State& state : follower.states()) add(state);
      for (NodeId node = 0; node < store_.size(); ++node) look_from(store_.state(node));
    });
    is_whole_ = !limit && states_past_ <= most_states_past_the_event;
  }

  std::vector<std::string> lines() const {
    std::multimap<Wide, std::string> by_time;
    for (const auto& [outputs, spans] : outputs_) {
      for (auto span = spans.begin(); span != spans.end();) {
        auto [from, to] = *span;
        for (; span != spans.end() && span->first <= to; ++span) to = std::max(to, span->second);
        by_time.emplace(from, fmt::format("output {} {}", outputs, span_text(from, to)));
      }
    }
    std::vector<std::string> found;
    for (const auto& [from, line] : by_time) found.push_back(line);
    if (const std::size_t total = found.size(); total > most_lines) {
      found.resize(most_lines);
      found.push_back(fmt::format("and {} more", total - most_lines));
    }
    if (is_whole_ && latest_ < gap_) {
      found.push_back("no silence past " + instant_text(latest_));
    } else if (found.empty()) {
      found.emplace_back(!is_whole_     ? long_silence
                         : any_waits_   ? silence_until_input
                         : any_stopped_ ? silence_after_stop
                                        : "no output, and no silence past " + instant_text(latest_));
    }
    return found;
  }

 private:
  void add(State state) {
    follower_.tracker().let_time_pass(state, time_inf);
    budget_.watch_memory();
    store_.add(state);
  }

  void look_from(const State& state) {
    Tracker& tracker = follower_.tracker();
    if (state.place.owed != 0) {
      outputs_[owed_by(follower_, state.place)].emplace(0, 0);
      return;
    }
    const ClockRange watch = state.zone.range(watch_clock);
    latest_ = std::max(latest_, watch.hi.value_or(time_inf));
    const bool stopped = tracker.machine()[state.place.config].stopped;
    any_stopped_ = any_stopped_ || stopped;
    any_waits_ = any_waits_ || (!watch.hi && !stopped);
    if (watch.lo > gap_ && (!outputs_.empty() || ++states_past_ > most_states_past_the_event)) return;
    tracker.preview(state, follower_.time(), [&](const Step& step, State* next, ClockRange when, bool values_vary) {
      if (++steps_ > most_steps_previewed) throw LimitReached("enough has been seen");
      if (next == nullptr) return;
      if (step.outputs == 0) return add(std::move(*next));
      const Bag& outputs = tracker.machine().atoms().messages(step.outputs);
      const std::string text = list_of(network_, true, outputs) + (values_vary ? ", or other values," : "");
      outputs_[text].emplace(when.lo, when.hi.value_or(time_inf));
    });
  }

  std::string instant_text(Wide watch) const {
    return time_text(network_, static_cast<Time>(std::min<Wide>(follower_.time() + watch, time_inf)));
  }

  std::string span_text(Wide from, Wide to) const {
    if (from == to) return "at " + instant_text(from);
    return "from " + instant_text(from) + (to >= time_inf ? " on" : " to " + instant_text(to));
  }

  const Follower& follower_;
  const Network& network_;
  Time gap_;
  SearchBudget& budget_;
  Store store_{Matching::Inclusion};
  std::map<std::string, std::set<std::pair<Wide, Wide>>> outputs_;
  Wide latest_ = 0;
  std::size_t steps_ = 0, states_past_ = 0;
  bool any_stopped_ = false, any_waits_ = false;
  bool is_whole_ = false;
};

}  // namespace

std::string list_of(const Network& network, bool output, std::span<const PortValue> messages) {
  std::vector<std::string> texts;
  for (const PortValue& message : messages) texts.push_back(message_text(network, root_instance, output, message));
  return fmt::to_string(fmt::join(texts, ", "));
}

std::string unexplained(const Network& network, const Event& event, std::size_t round, Time since,
                        const std::vector<std::string>& possible) {
  const bool is_output = event.kind == EventKind::Output;
  const std::string what = event.kind == EventKind::Null ? "the silence until"
                                                         : fmt::format("the {} {} at", is_output ? "output" : "input",
                                                                       list_of(network, is_output, event.messages));
  std::string text = event.file.empty() ? "" : fmt::format("{}:{}: ", event.file, event.line);
  text += fmt::format("no path explains {} {}{}\npossible from {}:\n", what, time_text(network, event.time),
                      round > 1 ? fmt::format(", in round {}", round) : "", time_text(network, since));
  for (const std::string& line : possible) text += "  " + line + "\n";
  return text;
}

std::string explain_event(const Follower& follower, const Event& event, std::size_t round, SearchBudget& budget) {
  const Network& network = network_of(follower);
  const std::string error = follower.error() ? halt_text(network, *follower.error()) : "";
  if (follower.states().empty()) return "the model cannot start\n" + error;

  const std::string text = unexplained(network, event, round, follower.time(),
                                       Prospects(follower, event.time - follower.time(), budget).lines());
  return error.empty() ? text : text + "a path ends on the way in this error:\n" + error;
}

std::string explain_end(const Follower& follower) {
  const Network& network = network_of(follower);
  Machine& machine = follower.tracker().machine();
  const std::string end = time_text(network, follower.time());
  for (const State& state : follower.states()) {
    if (state.place.owed != 0) continue;
    const Acceptance& acceptance = machine.acceptance(state.place.config);
    const auto [instance, clause] = machine.clauses()[acceptance.unmet[0]];
    const Halt unmet{Halt::Undecided, "this is false", (*network.program)[clause].where, instance};
    return fmt::format("every row is explained, but no path is in an accepting state at {}\n{}", end,
                       halt_text(network, acceptance.halt ? *acceptance.halt : unmet));
  }
  return fmt::format("the segment ends at {} inside a step, which also outputs {}\n", end,
                     owed_by(follower, follower.states()[0].place));
}

}  // namespace devsc::explore
