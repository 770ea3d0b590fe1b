// The zone graph of a network whose root inputs may arrive at any moment.
#pragma once

#include "compiler/explore/zones/moves.h"
#include "compiler/explore/zones/reachable.h"
#include "compiler/explore/zones/timing.h"

namespace devsc::explore {

class OpenNetwork : public ZoneGraph {
 public:
  // With a `stride`, there is also a step that is `progress` and does nothing, once that long has passed since the
  // last.
  OpenNetwork(Machine& machine, Horizons& horizons, Grain grain, bool all_ties, std::optional<Time> stride);

  void start(const Visit& visit) override;
  void expand(const State& state, const Visit& visit) override;

 private:
  void add_inputs(std::uint32_t port);
  void arrive(const Step& step, const Zone& before, const Visit& visit) const;

  Machine& machine_;
  Timing timing_;
  Moves moves_;
  std::optional<ClockUse> watch_;
  std::vector<BagId> inputs_;
  HaltPtr untried_input_;
};

}  // namespace devsc::explore
