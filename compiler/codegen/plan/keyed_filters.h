// Filters such as `if job.kind == i`, in a loop over `i`. Of a long run of such routes a message takes few, and they
// can be looked up by its key.
#pragma once

#include "compiler/eval/evaluator.h"
#include "compiler/ir/closure.h"

namespace devsc {

// Routes that stand one after another, all through couplings of one component whose filters have the same key.
struct Switchboard {
  Route first;
  std::map<Int, std::vector<Route>> routes = {};  // by the key that each lets pass
};

class KeyedFilters {
 public:
  explicit KeyedFilters(const Network& network);

  // The side of the filter's first comparison that depends on the message, and on nothing that the coupling captures.
  const Node& key_of(const Coupling& coupling) const { return *filters_.at(&coupling).key; }

  // Passes on what `for_each_route` visits, with each long run of keyed routes as one Switchboard.
  template <class ForEachRoute, class Visit>
  void group(const ForEachRoute& for_each_route, const Visit& visit) const {
    if (filters_.empty()) return for_each_route(visit);
    std::vector<std::pair<Int, Route>> run;
    const auto end_run = [&] {
      if (run.size() < least_run) {
        for (const auto& [key, route] : run) visit(route);
      } else {
        Switchboard board{run[0].second};
        for (const auto& [key, route] : run) board.routes[key].push_back(route);
        visit(board);
      }
      run.clear();
    };
    for_each_route([&](const Route& route) {
      const std::optional<Int> key = wanted_key(route);
      if (!key || (!run.empty() && !share_key(run[0].second, route))) end_run();
      if (!key) return visit(route);
      run.emplace_back(*key, route);
    });
    end_run();
  }

 private:
  static constexpr std::size_t least_run = 8;

  struct Filter {
    const Node* key;
    Function wanted;  // takes what the filter takes
  };

  std::optional<Int> wanted_key(const Route& route) const;
  bool share_key(const Route& one, const Route& other) const;

  const Network& network_;
  std::map<const Coupling*, Filter> filters_;
  mutable World nothing_;
  mutable Evaluator evaluator_;
};

}  // namespace devsc
