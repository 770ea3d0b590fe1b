// Splits a zone by which internal events can happen in it: windows, and Select level by level.
#pragma once

#include "compiler/explore/machine/machine.h"
#include "compiler/explore/zones/zone.h"

namespace devsc::explore {

// Whether a component that is not imminent may be less than a tick from it.
enum class Grain { RealTime, WholeTicks };

// For code that runs in a visit of Moves. If the zone holds both cases, that visit ends, and each case gets its own.
bool is_imminent(const Zone& zone, ClockId clock, Time lifetime);

class Moves {
 public:
  // Takes a move, and the part of the zone in which it can happen, which it may change.
  using Visit = std::function<void(const Move&, Zone&)>;

  Moves(const Machine& machine, Grain grain, bool all_ties);

  void for_each_internal(ConfigId config, const Zone& zone, const Visit& visit) const;
  // The steps that these root inputs can be part of. In Parallel DEVS whoever is imminent moves too.
  void for_each_with_inputs(ConfigId config, const Zone& zone, BagId inputs, const Visit& visit) const;

  // Whether some tie so far was settled by declaration order alone.
  bool has_relied_on_order() const { return has_relied_on_order_; }

 private:
  class Split;
  struct Level {
    std::vector<InstanceId> children;  // in the order of a tie
    std::vector<SelectRule> rules;
    bool any = false;
    bool has_list = false;
  };

  bool keep_below(Zone& zone, ClockId clock, Time lifetime) const;
  void offer(const Move& move, Zone& zone, const Visit& visit) const;

  const Machine& machine_;
  Grain grain_;
  std::map<InstanceId, Level> levels_;  // for coupled instances
  mutable bool has_relied_on_order_ = false;
};

}  // namespace devsc::explore
