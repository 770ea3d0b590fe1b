// Ties zones to lifetimes: which clocks matter in a configuration, how far, and what code may read from them.
//
// Until its next restart a clock is compared only with its own lifetime, so that is its exact LU bound. The exception
// is `elapsed`. A clock that is read is kept exact up to a horizon, which grows when a reading turns out to need it.
// That is for `accept`; in `verify`, `elapsed` counts from an instant, and instant_bounds.h has the bounds of those.
//
// Invariant: a state's zone has just the clocks of uses(). A clock that is not among them is restarted before anything
// asks for it, so dropping it loses nothing (Daws and Yovine, "Reducing the Number of Clock Variables of Timed
// Automata", 1996). Up to its horizon, extrapolation gives a clock no value that it cannot have. The bounds depend on
// the configuration, as in Behrmann, Bouyer, Fleury and Larsen, "Static Guard Analysis in Timed Automata Verification"
// (2003).
#pragma once

#include "compiler/explore/zones/instant_bounds.h"

namespace devsc::explore {

class Horizons {
 public:
  enum Start { Nowhere, Everywhere };

  Horizons(const Slice& slice, Start start);
  Time of(InstanceId instance) const { return by_model_[network_[instance].model.index()]; }
  void extend(InstanceId instance, Wide past);

  // Once some reading truly has several values, no proof is possible, and horizons could go on growing for ever.
  void note_open_reading() { moves_left_ = std::min(moves_left_, moves_after_an_open_reading); }
  bool may_extend() const { return moves_left_ > 0; }

 private:
  static constexpr std::size_t moves_after_an_open_reading = 3;

  const Network& network_;
  std::vector<Time> by_model_;
  std::size_t moves_left_ = SIZE_MAX;
};

class Timing {
 public:
  Timing(const Machine& machine, Horizons& horizons, const InstantBounds* instants = nullptr)
      : machine_(machine), horizons_(horizons), instants_(instants) {}

  // Throws LimitReached. `own` is how the search uses its watch, if it does. Steps that are `progress` restart that.
  ClockUses uses(ConfigId config, std::optional<ClockUse> own = {}) const;
  // The zone just after a step that was taken in `before`.
  Zone zone_after(const Step& step, const Zone& before, const ClockUses& uses) const;

  // The one value that the clock has in the zone. Throws a Halt if it has several, or SearchAgain.
  Time read_elapsed(ConfigId config, const Zone& zone, Atom atom, const Node& at) const;

 private:
  std::optional<ClockUse> use_of(ConfigId config, Atom atom) const;

  const Machine& machine_;
  Horizons& horizons_;
  const InstantBounds* instants_;
};

}  // namespace devsc::explore
