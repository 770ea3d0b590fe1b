// Search of a zone graph, with inclusion. A small one is breadth first, unless the states are ranked.
#pragma once

#include <functional>

#include "compiler/explore/budget.h"
#include "compiler/explore/zones/store.h"

namespace devsc::explore {

class ZoneGraph {
 public:
  // `next` is null if the step halts.
  using Visit = std::function<void(const Step& step, const State* next)>;

  virtual ~ZoneGraph() = default;
  // Both visit the same steps in the same order every time.
  virtual void start(const Visit& visit) = 0;
  virtual void expand(const State& state, const Visit& visit) = 0;
  // Told how many states a search has, before it begins and after each. May throw SearchAgain.
  virtual void review(std::size_t /*states*/, bool /*has_ended*/) {}

  Step step_at(const Store& store, Arrival arrival);
};

class Reachable {
 public:
  struct Observer {
    std::function<void(NodeId)> on_state = {};
    std::function<void(NodeId source, const Step&)> on_error = {};
    std::function<bool()> has_seen_enough = {};
    // With these, the state of least rank goes next, and the search ends when that is one that is sought.
    std::function<Wide(const State&)> rank = {};
    std::function<bool(NodeId)> is_sought = {};
  };

  explicit Reachable(ZoneGraph& graph) : graph_(graph) {}

  void search(SearchBudget& budget, const Observer& observer);

  ZoneGraph& graph() const { return graph_; }
  const Store& store() const { return store_; }
  // Whether every state found was expanded.
  bool is_finished() const { return finished_; }
  // The first reason why some path could not be followed.
  const HaltPtr& doubt() const { return doubt_; }
  // From the start on; empty for `no_node`.
  std::vector<Step> path_to(NodeId node) const;

 private:
  ZoneGraph& graph_;
  Store store_{Matching::Inclusion};
  bool finished_ = false;
  HaltPtr doubt_;
};

// Runs `search`, and returns the limit that ended it, if one did.
HaltPtr within_limits(const std::function<void()>& search);

}  // namespace devsc::explore
