#include "compiler/explore/zones/timing.h"

#include <fmt/core.h>

namespace devsc::explore {
namespace {

constexpr std::size_t most_clocks = 2'000;

std::optional<ClockUse> use_for(ClockId clock, Lifetime lifetime, const Anchor& anchor, Time horizon) {
  const auto [lo, hi] = lifetime;
  const Time exact_to = std::min(horizon, hi);
  const bool waits = lo != time_inf && (lo > 0 || hi == 0);
  const ClockUse use{
      clock,        std::max(waits ? lo : never_compared, exact_to), hi != time_inf ? hi : exact_to, hi, never_compared,
      anchor.is_set};
  if (use.lower == never_compared && use.upper == never_compared) return std::nullopt;
  return use;
}

}  // namespace

Horizons::Horizons(const Slice& slice, Start start)
    : network_(slice.original()), by_model_(network_.program->models.size(), never_compared) {
  for (std::size_t id = 0; start == Everywhere && id < network_.instances.size(); ++id) {
    if (slice[InstanceId(id)].reads_clock) by_model_[network_.instances[id].model.index()] = time_inf;
  }
}

void Horizons::extend(InstanceId instance, Wide past) {
  --moves_left_;
  Time& horizon = by_model_[network_[instance].model.index()];
  horizon = static_cast<Time>(std::min<Wide>(2 * std::max<Wide>({past, horizon, 1}), time_inf));
}

std::optional<ClockUse> Timing::use_of(ConfigId config, Atom atom) const {
  if (machine_[config].stopped) return std::nullopt;
  const AtomState& state = machine_.state(config, atom);
  return use_for(atom, state.lifetime, state.anchor, horizons_.of(machine_.atoms().instance(atom)));
}

ClockUses Timing::uses(ConfigId config, std::optional<ClockUse> own) const {
  ClockUses all;
  for (Atom atom = 0; atom < machine_.atoms().count(); ++atom) {
    if (const auto use = use_of(config, atom)) all.push_back(*use);
  }
  for (const Atom atom : machine_.process_atoms()) {
    for (const Timer& timer : machine_.timers(config, atom)) {
      if (const auto use = use_for(timer.clock, timer.lifetime, timer.anchor, never_compared)) all.push_back(*use);
    }
  }
  const bool has_instants = instants_ != nullptr && machine_.atoms().has_free_clocks();
  for (Atom atom = 0; has_instants && atom < machine_.atoms().count(); ++atom) instants_->add_uses(config, atom, all);
  if (has_instants || machine_.process_atoms().size() > 1) std::ranges::sort(all, {}, &ClockUse::clock);
  if (const auto start = instants_ != nullptr ? instants_->start_use() : std::nullopt) all.push_back(*start);
  if (all.size() > most_clocks) {
    throw LimitReached(
        fmt::format("more than {} components, waits and instants have a clock running at once; try a smaller network",
                    most_clocks));
  }
  if (own) all.push_back(*own);
  return all;
}

Zone Timing::zone_after(const Step& step, const Zone& before, const ClockUses& uses) const {
  Few<ClockId, 12> restarted(step.restarted.begin(), step.restarted.end());
  if (step.move.kind == Move::Start) restarted.push_back(start_clock);
  if (step.progress || step.move.kind == Move::Start) restarted.push_back(watch_clock);
  return before.carried_over(uses, {restarted.data(), restarted.size()}, {step.copies.data(), step.copies.size()});
}

Time Timing::read_elapsed(ConfigId config, const Zone& zone, Atom atom, const Node& at) const {
  const ClockRange range = zone.range(atom);
  if (range.is_point() && range.lo < time_inf) return static_cast<Time>(range.lo);
  const InstanceId instance = machine_.atoms().instance(atom);
  const auto use = use_of(config, atom);
  const Time exact_to = use ? std::min(use->lower, use->upper) : never_compared;
  // Below `exact_to` extrapolation adds no value, so there the clock truly has several.
  if (range.lo >= exact_to && exact_to != time_inf && horizons_.may_extend()) {
    Wide longest = range.lo;
    for (const ClockUse& other : uses(config)) {
      if (other.clock >= machine_.atoms().count()) break;
      const auto [lo, hi] = machine_.lifetime(config, other.clock);
      if (lo != time_inf) longest = std::max<Wide>(longest, hi != time_inf ? hi : lo);
    }
    horizons_.extend(instance, longest);
    throw SearchAgain();
  }
  horizons_.note_open_reading();
  throw Halt{Halt::Undecided,
             fmt::format("behaviour depends on `{}`, which can have many values here; let a timer go on with `keep`, "
                         "or tell early from late by a phase that ends at the deadline",
                         at.op == Op::Remaining ? "remaining" : "elapsed"),
             at.where, instance};
}

}  // namespace devsc::explore
