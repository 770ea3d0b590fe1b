// The zone graph of a network whose root inputs may arrive at any moment.
#pragma once

#include "compiler/explore/zones/cases.h"
#include "compiler/explore/zones/cycles.h"
#include "compiler/explore/zones/timing.h"

namespace devsc::explore {

// What the searches of one machine have learned of how much to tell apart.
struct Precision {
  static constexpr int most_widenings = 3;

  explicit Precision(const Machine& machine) : horizons(machine.slice(), Horizons::Nowhere), instants(machine) {}
  void fit_stride_to(const Lasso& lasso);

  Horizons horizons;
  InstantBounds instants;
  Time stride = 1;  // for Watch::Progress. Any will do; one as long as the lifetimes makes few zones.
};

// What a search does with a clock of its own.
struct Watch {
  enum Kind {
    None,
    Progress,    // there is also a step that is `progress` and does nothing, once `span` has passed since the last
    SinceStart,  // its least value in each zone is exact
    Waiting,     // it runs while the state is waiting, and its greatest value is exact up to `span`
  };

  Kind kind = None;
  Time span = 0;
};

class OpenNetwork : public ZoneGraph {
 public:
  OpenNetwork(Machine& machine, Precision& precision, Grain grain, bool all_ties, Watch watch = {});

  void start(const Visit& visit) override;
  void expand(const State& state, const Visit& visit) override;
  void review(std::size_t states, bool has_ended) override { instants_.review(states, has_ended); }

  bool has_relied_on_order() const { return moves_.has_relied_on_order(); }

 private:
  void add_inputs(std::uint32_t port);
  void arrive(Step& step, const Place& source, const Zone& before, const Visit& visit);
  void judge_by_cases(Step& step, const Place& source, const Zone& before, const Visit& visit);
  Place place_after(Step& step, const Place& source) const;
  std::optional<ClockUse> watch_use(bool is_waiting) const;

  Machine& machine_;
  InstantBounds& instants_;
  Timing timing_;
  Moves moves_;
  Grain grain_;
  Watch watch_;
  std::vector<BagId> inputs_;
  HaltPtr untried_input_;
};

}  // namespace devsc::explore
