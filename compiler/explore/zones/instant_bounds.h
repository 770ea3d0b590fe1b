// How far the clock of each instant must be kept exact. Code shows that only as it runs, so the search learns it.
//
// Each instant of each state of an atom has bounds of its own. A comparison raises them, and a step that hands an
// instant on passes them back, as the static analysis of Behrmann, Bouyer, Fleury and Larsen (2003) would. When one has
// risen, the zones made before may be too large, and the search begins again.
//
// No verdict rests on these bounds. With any of them, extrapolation only adds values; so what holds in every zone does
// hold, and a path that is found is checked without zones. They only make such paths real, and the zones few.
#pragma once

#include "compiler/explore/machine/machine.h"
#include "compiler/explore/zones/zone.h"

namespace devsc::explore {

class InstantBounds {
 public:
  explicit InstantBounds(const Machine& machine) : machine_(&machine) {}

  void add_uses(ConfigId config, Atom atom, ClockUses& uses) const;
  std::optional<ClockUse> start_use() const;

  // These take the configuration before the step, and throw SearchAgain if they are the first to need the start.
  void note_test(ConfigId config, const Difference& tested);
  void note_miss(ConfigId config, const Zone& zone, const Difference& wanted);
  void note_step(ConfigId config, const Step& step);

  // Throws SearchAgain if a bound has risen, and the search has ended or has gone well past that.
  void review(std::size_t states, bool has_ended);
  // After a path that is not real: keeps more of every instant that is compared at all.
  void widen();
  // The longest time that a clock is known to be compared with.
  Time longest() const { return longest_; }

 private:
  struct Reach {
    Time value = never_compared;
    Time spread = never_compared;
  };
  struct Instant {
    Reach reach = {};
    std::uint32_t shifted_rises = 0;
    Few<std::pair<std::uint32_t, Time>, 2> sources = {};  // with the shift
  };
  static constexpr std::uint32_t start = 0;

  // None for a clock that belongs to a lifetime.
  std::optional<std::uint32_t> find(ConfigId config, ClockId clock);
  ClockUse use_for(ClockId clock, Reach reach) const;
  bool raise(std::uint32_t instant, Reach reach);
  void pass_back(std::uint32_t instant);
  void link(ConfigId config, ClockSource source, std::uint32_t instant);

  const Machine* machine_;
  std::vector<Instant> instants_{1};
  std::vector<std::uint32_t> first_instants_;  // by state, or by atom if coarse; `start` if it has none yet
  bool is_coarse_ = false;                     // all of an atom's instants share their bounds
  bool uses_start_ = false;
  Time longest_ = 0, least_ = never_compared, for_misses_ = 0;
  std::uint32_t most_shifted_rises_ = 4;
  std::size_t extensions_left_ = 20;
  std::size_t searches_ = 0;
  bool has_risen_ = false;
  std::optional<std::size_t> states_at_rise_;
};

}  // namespace devsc::explore
