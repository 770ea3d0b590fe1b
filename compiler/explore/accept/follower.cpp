#include "compiler/explore/accept/follower.h"

namespace devsc::explore {
namespace {

constexpr std::size_t few_states = 8;  // so few that looking for duplicates costs more than it saves
constexpr std::size_t most_exact_states = 64;
constexpr std::size_t most_exact_at_one_time = 2'000;
constexpr std::size_t most_states_after_a_limit = 1'000;
constexpr std::size_t spare_values = 20'000;
constexpr std::size_t worth_forgetting = 1'024;

void drop_included(std::vector<State>& states) {
  if (states.size() < 2) return;
  Store store(Matching::Inclusion);
  std::vector<State> distinct;
  for (State& state : states) {
    if (store.add(state).second) distinct.push_back(std::move(state));
  }
  states.clear();
  for (NodeId node = 0; node < distinct.size(); ++node) {
    if (!store.is_covered(node)) states.push_back(std::move(distinct[node]));
  }
}

}  // namespace

void Follower::Attempt::note(const HaltPtr& halt) {
  HaltPtr& first = halt->kind == Halt::Error ? error : doubt;
  if (!first || (halt->kind == Halt::Limit && first->kind != Halt::Limit)) first = halt;
}

Follower::Follower(Slices& slices, RunKey run, Grain grain, SearchBudget& budget)
    : slices_(slices), run_(run), grain_(grain), budget_(budget), most_states_(budget.max_states()) {
  move_to(slices.exact());
  advance([&](Attempt& attempt) {
    tracker_->start([&](const Step& step, State* next) {
      next != nullptr ? keep(attempt, std::move(*next)) : attempt.note(step.halt);
    });
  });
}

// A fresh machine knows only the states in hand, which is what keeps the memory constant.
void Follower::move_to(const Slice& slice) {
  auto fresh = std::make_unique<Tracker>(slice, run_, grain_, Horizons::Everywhere, budget_);
  for (State& state : states_) state = fresh->adopt(*tracker_, state);
  tracker_ = std::move(fresh);
  most_values_ = 4 * tracker_->machine().values_held() + spare_values;
}

void Follower::keep(Attempt& attempt, State state) {
  budget_.admit(attempt.states.size(), most_states_);
  attempt.states.push_back(std::move(state));
}

bool Follower::advance(const std::function<void(Attempt&)>& search) {
  Attempt attempt;
  if (const HaltPtr limit = within_limits(std::bind_front(std::cref(search), std::ref(attempt)))) attempt.note(limit);
  const bool hit_limit = attempt.doubt && attempt.doubt->kind == Halt::Limit;
  if (hit_limit && attempt.states.size() > most_states_after_a_limit) attempt.states.resize(most_states_after_a_limit);
  drop_included(attempt.states);
  if (is_exact() && (attempt.doubt || attempt.states.size() > most_exact_states)) {
    move_to(slices_.lean());
    return advance(search);
  }
  // Some of the paths may still explain the rest, but it is not worth a full search for every row.
  if (hit_limit) most_states_ = std::min(most_states_, 2 * most_states_after_a_limit);
  if (!doubt_) doubt_ = attempt.doubt;
  error_ = attempt.error;
  alive_ = !attempt.states.empty();
  if (alive_) states_ = std::move(attempt.states);
  return alive_;
}

bool Follower::pass(const Event& event) {
  if (!alive_) return false;
  if (tracker_->machine().values_held() > most_values_) move_to(tracker_->machine().slice());
  const Leg leg{event, event.time - time_, time_};
  if (advance([&](Attempt& attempt) { search_leg(leg, attempt); })) time_ = event.time;
  return alive_;
}

void Follower::search_leg(const Leg& leg, Attempt& attempt) {
  std::deque<std::pair<State, NodeId>> waiting;
  std::optional<Store> seen;
  std::size_t found = 0;
  const auto add = [&](State state) {
    tracker_->let_time_pass(state, leg.gap);
    NodeId node = no_node;
    if (found >= few_states) {
      const auto [stored, is_new] = (seen ? *seen : seen.emplace(Matching::Inclusion)).add(state);
      if (!is_new) return;
      node = stored;
    }
    budget_.admit(found++, std::max(most_states_, few_states));
    waiting.emplace_back(std::move(state), node);
  };
  const Tracker::Visit visit = [&](const Step& step, State* next) {
    if (next == nullptr) return attempt.note(step.halt);
    step.progress ? keep(attempt, std::move(*next)) : add(std::move(*next));
  };
  for (const State& state : states_) add(state);
  Wide time_reached = 0;
  std::size_t found_earlier = 0;
  while (!waiting.empty() && !(attempt.doubt && attempt.doubt->kind == Halt::Limit)) {
    if (is_exact() && (waiting.size() > most_exact_states || found - found_earlier > most_exact_at_one_time)) {
      throw LimitReached("too many states to keep their statistics");
    }
    const auto [state, node] = std::move(waiting.front());
    waiting.pop_front();
    if (seen && node != no_node && seen->is_covered(node)) continue;
    if (const Wide earliest = state.zone.range(watch_clock).lo; earliest > time_reached) {
      time_reached = earliest;
      found_earlier = found;
      // Time only goes on, so a long silence along one path need not be remembered.
      if (waiting.empty() && seen && seen->size() > worth_forgetting) seen.reset();
    }
    tracker_->expand(state, leg, visit);
  }
}

}  // namespace devsc::explore
