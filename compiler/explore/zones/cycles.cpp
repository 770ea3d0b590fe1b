#include "compiler/explore/zones/cycles.h"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <set>
#include <unordered_map>
#include <unordered_set>

namespace devsc::explore {
namespace {

// An unfinished search proves nothing, so only a failure near the start is worth looking for.
constexpr std::size_t most_seeds_if_unfinished = 200'000;
constexpr std::size_t first_look = 1'024;
constexpr std::size_t most_attempts = 8;

using Nodes = std::vector<NodeId>;

bool keeps_to(const CycleQuery& query, const Place& place) {
  return (!query.stays_waiting || place.is_waiting) && (!query.stays_in || query.stays_in(place.config));
}

// The part of the zone graph that a query allows, with its edges.
class Subgraph {
 public:
  Subgraph(const Reachable& reachable, const Machine& machine, const CycleQuery& query, Matching matching,
           SearchBudget& budget)
      : reachable_(reachable), machine_(machine), query_(query), budget_(budget), store_(matching) {}

  // Grows the graph from the seeds. Whenever it has doubled, and at the end, `is_enough` is given the strongly
  // connected components that hold a cycle of the right kind. Returns what kept the graph from being whole.
  HaltPtr grow(const Nodes& seeds, const std::function<bool(const std::vector<Nodes>&)>& is_enough) {
    const std::size_t most =
        reachable_.is_finished() ? budget_.max_states() : std::min(budget_.max_states(), 2 * most_seeds_if_unfinished);
    bool ended_early = false;
    const HaltPtr limit = within_limits([&] {
      for (const NodeId seed : seeds) add(reachable_.store().state(seed), {no_node, seed}, most);
      for (std::size_t look = first_look; expanded() < store_.size() && !ended_early;) {
        expand_next(most);
        if (expanded() < look) continue;
        look *= 2;
        ended_early = is_enough(fitting_components());
      }
    });
    if (limit) budget_.allow_overdraft();
    if (!ended_early) is_enough(fitting_components());
    return limit ? limit : doubt_;
  }

  ConfigId config(NodeId node) const { return store_.place(node).config; }

  // Walks from the component's earliest node to each thing that the cycle must do, and back.
  Lasso lasso_in(const Nodes& component) const {
    const std::unordered_set<NodeId> inside(component.begin(), component.end());
    const NodeId first = component.front();
    Lasso lasso{stem_to(first), {}};
    Goals goals = goals_from(first);
    NodeId at = first;
    do {
      const bool homeward = goals.are_met();
      const auto ends_walk = [&](const Edge& edge) { return homeward ? edge.target == first : helps(goals, edge); };
      for (const Edge* edge : shortest_walk(at, inside, ends_walk)) {
        lasso.loop.push_back(reachable_.graph().step_at(store_, {at, edge->ordinal}));
        meet(goals, *edge);
        at = edge->target;
      }
    } while (!goals.are_met() || at != first);
    return lasso;
  }

 private:
  struct Edge {
    NodeId target;
    std::uint32_t ordinal;
    std::uint32_t restarted;
    bool progress;
  };
  // What a cycle has still to do.
  struct Goals {
    std::set<ClockId> restarts;
    bool free_state, marked_state, progress;

    bool are_met() const { return restarts.empty() && !free_state && !marked_state && !progress; }
  };

  std::size_t expanded() const { return first_edge_.size() - 1; }
  std::span<const Edge> edges_of(NodeId node) const {
    if (node >= expanded()) return {};
    return {edges_.data() + first_edge_[node], edges_.data() + first_edge_[node + 1]};
  }

  NodeId add(const State& state, Arrival arrival, std::size_t most) {
    const auto [node, is_new] = store_.add(state, arrival);
    if (is_new) budget_.admit(node, most);
    return node;
  }

  void expand_next(std::size_t most) {
    const auto source = static_cast<NodeId>(expanded());
    std::uint32_t steps = 0;
    reachable_.graph().expand(store_.state(source), [&](const Step& step, const State* next) {
      const std::uint32_t ordinal = steps++;
      if (query_.takes_only && !query_.takes_only(config(source), step)) return;
      if (next == nullptr) {
        if (!doubt_ && step.halt->kind != Halt::Error) doubt_ = step.halt;
        if (step.halt->kind == Halt::Limit) throw LimitReached(step.halt->cause);
      } else if (keeps_to(query_, next->place)) {
        Few<ClockId, 8> clocks_set = step.restarted;
        for (const ClockCopy& copy : step.copies) clocks_set.push_back(copy.to);
        edges_.push_back({add(*next, {source, ordinal}, most), ordinal, restarts_(clocks_set), step.progress});
      }
    });
    first_edge_.push_back(edges_.size());
  }

  bool is_free(NodeId node) const {
    return !machine_.any_lifetime(config(node), [](Lifetime lifetime) { return lifetime.hi == 0; });
  }

  // A lifetime changes only by a restart, so one that a cycle never restarts is the same all along it.
  Goals goals_from(NodeId node) const {
    Goals goals{{}, query_.lets_time_pass, static_cast<bool>(query_.passes_through), query_.makes_progress};
    machine_.for_each_lifetime(config(node), [&](ClockId clock, Lifetime lifetime) {
      if (query_.lets_time_pass && lifetime.is_bounded()) goals.restarts.insert(clock);
    });
    return goals;
  }

  bool helps(const Goals& goals, const Edge& edge) const {
    return (goals.progress && edge.progress) || (goals.free_state && is_free(edge.target)) ||
           (goals.marked_state && query_.passes_through(config(edge.target))) ||
           std::ranges::any_of(restarts_[edge.restarted],
                               [&](ClockId clock) { return goals.restarts.contains(clock); });
  }

  void meet(Goals& goals, const Edge& edge) const {
    goals.progress = goals.progress && !edge.progress;
    goals.free_state = goals.free_state && !is_free(edge.target);
    goals.marked_state = goals.marked_state && !query_.passes_through(config(edge.target));
    for (const ClockId clock : restarts_[edge.restarted]) goals.restarts.erase(clock);
  }

  // In the order of their earliest nodes.
  std::vector<Nodes> fitting_components() const {
    std::vector<std::pair<NodeId, NodeId>> arcs;
    for (NodeId node = 0; node < expanded(); ++node) {
      for (const Edge& edge : edges_of(node)) arcs.emplace_back(node, edge.target);
    }
    using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                     boost::no_property, NodeId, std::size_t>;
    const Graph graph(boost::edges_are_sorted, arcs.begin(), arcs.end(), store_.size());
    std::vector<NodeId> component_of(store_.size());
    boost::strong_components(graph,
                             boost::make_iterator_property_map(component_of.begin(), get(boost::vertex_index, graph)));

    std::map<NodeId, std::pair<Goals, Nodes>> cyclic;
    for (NodeId node = 0; node < expanded(); ++node) {
      for (const Edge& edge : edges_of(node)) {
        if (component_of[edge.target] != component_of[node]) continue;
        auto& [goals, nodes] = cyclic[component_of[node]];
        if (nodes.empty()) goals = goals_from(node);
        if (nodes.empty() || nodes.back() != node) nodes.push_back(node);
        meet(goals, edge);
      }
    }
    std::vector<Nodes> fitting;
    for (auto& [number, component] : cyclic) {
      if (component.first.are_met()) fitting.push_back(std::move(component.second));
    }
    std::ranges::sort(fitting, {}, [](const Nodes& nodes) { return nodes.front(); });
    return fitting;
  }

  std::vector<const Edge*> shortest_walk(NodeId from, const std::unordered_set<NodeId>& inside,
                                         const std::function<bool(const Edge&)>& ends_walk) const {
    std::unordered_map<NodeId, std::pair<NodeId, const Edge*>> reached_by{{from, {}}};
    for (std::deque<NodeId> waiting{from}; !waiting.empty(); waiting.pop_front()) {
      for (const Edge& edge : edges_of(waiting.front())) {
        if (!inside.contains(edge.target)) continue;
        if (ends_walk(edge)) {
          std::vector<const Edge*> walk{&edge};
          for (NodeId at = waiting.front(); at != from; at = reached_by[at].first)
            walk.push_back(reached_by[at].second);
          std::ranges::reverse(walk);
          return walk;
        }
        if (reached_by.try_emplace(edge.target, waiting.front(), &edge).second) waiting.push_back(edge.target);
      }
    }
    throw std::logic_error("a strongly connected component lacks a step that it was seen to have");
  }

  std::vector<Step> stem_to(NodeId node) const {
    std::vector<Step> tail;
    for (; store_.arrival(node).source != no_node; node = store_.arrival(node).source) {
      tail.push_back(reachable_.graph().step_at(store_, store_.arrival(node)));
    }
    std::vector<Step> stem = reachable_.path_to(store_.arrival(node).ordinal);
    stem.insert(stem.end(), tail.rbegin(), tail.rend());
    return stem;
  }

  const Reachable& reachable_;
  const Machine& machine_;
  const CycleQuery& query_;
  SearchBudget& budget_;
  Store store_;  // a seed's ordinal is its node among the reachable ones
  std::vector<Edge> edges_;
  std::vector<std::size_t> first_edge_{0};
  Interner<Few<ClockId, 8>, WordsHash> restarts_;
  HaltPtr doubt_;
};

// Every path of the kind asked for comes to a state in one of these, after which it keeps to the query.
Nodes seeds_for(const Reachable& reachable, const CycleQuery& query) {
  const Store& store = reachable.store();
  const std::size_t most = reachable.is_finished() ? store.size() : most_seeds_if_unfinished;
  Nodes seeds;
  for (NodeId node = 0; node < store.size() && seeds.size() < most; ++node) {
    if (!store.is_covered(node) && keeps_to(query, store.place(node))) seeds.push_back(node);
  }
  return seeds;
}

}  // namespace

CycleResult find_cycle(const Reachable& reachable, const Machine& machine, const CycleQuery& query,
                       SearchBudget& budget, const std::function<bool(const Lasso&)>& confirm) {
  CycleResult result;
  const auto confirms_one = [&](const Subgraph& graph, const std::vector<Nodes>& components) {
    for (std::size_t attempt = 0; confirm && attempt < std::min(components.size(), most_attempts); ++attempt) {
      if (!confirm(graph.lasso_in(components[attempt]))) continue;
      result.verdict = CycleResult::Confirmed;
      return true;
    }
    return false;
  };
  const HaltPtr limit = within_limits([&] {
    std::unordered_set<ConfigId> suspects;
    {
      Subgraph coarse(reachable, machine, query, Matching::Inclusion, budget);
      result.doubt = coarse.grow(seeds_for(reachable, query), [&](const std::vector<Nodes>& components) {
        for (const Nodes& component : components) {
          for (const NodeId node : component) suspects.insert(coarse.config(node));
        }
        return confirms_one(coarse, components);
      });
    }
    if (result.verdict == CycleResult::Confirmed || suspects.empty()) return;

    CycleQuery narrowed = query;
    narrowed.stays_in = [&](ConfigId config) { return suspects.contains(config); };
    Subgraph exact(reachable, machine, narrowed, Matching::Equality, budget);
    const HaltPtr doubt = exact.grow(seeds_for(reachable, narrowed), [&](const std::vector<Nodes>& components) {
      if (!components.empty() && !confirms_one(exact, components)) result.verdict = CycleResult::Unconfirmed;
      return !components.empty();
    });
    if (!result.doubt) result.doubt = doubt;
  });
  if (!result.doubt) result.doubt = limit;
  return result;
}

}  // namespace devsc::explore
