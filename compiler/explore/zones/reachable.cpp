#include "compiler/explore/zones/reachable.h"

#include <algorithm>
#include <queue>

namespace devsc::explore {
namespace {

// Which state to expand next. Breadth first gives short paths, but in a large search most of its zones are covered by
// later ones, after their successors have been made. Those come through states in which few clocks run, since a clock
// that is dropped forgets its order among the others. So such states then go first, but only
// with a bounded lead in depth: far down an endless path, states may be very large.
class Waiting {
 public:
  explicit Waiting(bool is_ranked) : is_ranked_(is_ranked) {}

  bool empty() const { return taken_ == is_taken_.size(); }

  // Nodes come in the order of their numbers.
  void add(NodeId source, std::size_t clocks, std::optional<Wide> rank) {
    depths_.push_back(source == no_node ? 0 : depths_[source] + 1);
    by_rank_.emplace(rank.value_or(lead_per_clock * clocks + depths_.back()), is_taken_.size());
    is_taken_.push_back(false);
  }

  NodeId take() {
    // The oldest still has its turns, so that an endless part of the graph cannot hide a failure near the start.
    const bool takes_oldest = !is_ranked_ && (taken_ < most_by_breadth || taken_ % turns_per_oldest == 0);
    while (is_taken_[oldest_]) ++oldest_;
    while (is_taken_[by_rank_.top().second]) by_rank_.pop();
    const NodeId node = takes_oldest ? oldest_ : by_rank_.top().second;
    is_taken_[node] = true;
    ++taken_;
    return node;
  }

 private:
  static constexpr std::size_t most_by_breadth = 2'000;
  static constexpr std::size_t turns_per_oldest = 32;
  static constexpr std::size_t lead_per_clock = 64;
  using Ranked = std::pair<Wide, NodeId>;

  bool is_ranked_;
  std::priority_queue<Ranked, std::vector<Ranked>, std::greater<>> by_rank_;
  std::vector<bool> is_taken_;
  std::vector<std::uint32_t> depths_;
  std::size_t taken_ = 0;
  NodeId oldest_ = 0;
};

}  // namespace

HaltPtr within_limits(const std::function<void()>& search) {
  static const HaltPtr out_of_memory = std::make_shared<Halt>(
      Halt{Halt::Limit, "the search ran out of memory; bound the counters and lists that behaviour depends on"});
  try {
    search();
    return nullptr;
  } catch (const LimitReached& limit) {
    return std::make_shared<Halt>(Halt{Halt::Limit, limit.what()});
  } catch (const std::bad_alloc&) {
    return out_of_memory;
  }
}

Step ZoneGraph::step_at(const Store& store, Arrival arrival) {
  // The steps after it may be beyond the search's limits, so they are not even made.
  struct Found {
    Step step;
  };
  const Visit visit = [&](const Step& step, const State* /*next*/) {
    if (arrival.ordinal-- == 0) throw Found{step};
  };
  try {
    arrival.source == no_node ? start(visit) : expand(store.state(arrival.source), visit);
  } catch (Found& found) {
    return std::move(found.step);
  }
  throw std::logic_error("a state has lost one of its steps");
}

void Reachable::search(SearchBudget& budget, const Observer& observer) {
  Arrival arrival;
  bool gives_up = false;
  Waiting waiting(observer.rank != nullptr);
  const ZoneGraph::Visit visit = [&](const Step& step, const State* next) {
    const Arrival here = arrival;
    ++arrival.ordinal;
    if (next != nullptr) {
      const auto [node, is_new] = store_.add(*next, here);
      if (!is_new) return;
      budget.admit(node, budget.max_states());
      waiting.add(here.source, next->zone.clocks().size(),
                  observer.rank ? std::optional(observer.rank(*next)) : std::nullopt);
      if (observer.on_state) observer.on_state(node);
    } else if (step.halt->kind == Halt::Error) {
      if (observer.on_error) observer.on_error(here.source, step);
    } else {
      if (!doubt_) doubt_ = step.halt;
      gives_up = gives_up || step.halt->kind == Halt::Limit;
    }
  };
  const HaltPtr limit = within_limits([&] {
    graph_.review(0, false);
    graph_.start(visit);
    while (!waiting.empty()) {
      if (gives_up || (observer.has_seen_enough && observer.has_seen_enough())) return;
      const NodeId node = waiting.take();
      if (observer.is_sought && observer.is_sought(node)) return;
      arrival = {node, 0};
      if (!store_.is_covered(node)) graph_.expand(store_.state(node), visit);
      graph_.review(store_.size(), false);
    }
    finished_ = !gives_up;
  });
  graph_.review(store_.size(), true);
  if (limit) budget.allow_overdraft();
  if (!doubt_) doubt_ = limit;
}

std::vector<Step> Reachable::path_to(NodeId node) const {
  std::vector<Step> path;
  for (; node != no_node; node = store_.arrival(node).source)
    path.push_back(graph_.step_at(store_, store_.arrival(node)));
  std::ranges::reverse(path);
  return path;
}

}  // namespace devsc::explore
