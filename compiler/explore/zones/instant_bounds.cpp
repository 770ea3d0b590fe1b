#include "compiler/explore/zones/instant_bounds.h"

namespace devsc::explore {
namespace {

constexpr std::size_t states_to_learn_from = 256;
constexpr std::size_t searches_before_coarse = 24;
constexpr std::size_t most_searches = 100;
constexpr std::size_t extensions_after_an_open_miss = 2;

Time clamped(Wide time) { return static_cast<Time>(std::clamp<Wide>(time, 0, time_inf - 1)); }

}  // namespace

ClockUse InstantBounds::use_for(ClockId clock, Reach reach) const {
  if (reach.value != never_compared) reach = {std::max(reach.value, least_), std::max(reach.spread, least_)};
  return {clock, reach.value, reach.value, time_inf, reach.spread, clock != start_clock};
}

void InstantBounds::add_uses(ConfigId config, Atom atom, ClockUses& uses) const {
  const std::size_t key = is_coarse_ ? atom : (*machine_)[config].states[atom];
  const std::uint32_t first = key < first_instants_.size() ? first_instants_[key] : start;
  for (std::uint32_t place = 0; place < machine_->state(config, atom).instants; ++place) {
    uses.push_back(use_for(clock_for(ClockKind::Instant, place, atom, machine_->atoms().count()),
                           first == start ? Reach() : instants_[first + (is_coarse_ ? 0 : place)].reach));
  }
}

std::optional<ClockUse> InstantBounds::start_use() const {
  return uses_start_ ? std::optional(use_for(start_clock, instants_[start].reach)) : std::nullopt;
}

std::optional<std::uint32_t> InstantBounds::find(ConfigId config, ClockId clock) {
  if (clock == start_clock) {
    if (!std::exchange(uses_start_, true)) throw SearchAgain();
    return start;
  }
  const std::optional<std::size_t> place = instant_of(clock, machine_->atoms().count());
  if (!place) return std::nullopt;
  const Atom atom = clock % machine_->atoms().count();
  const std::size_t key = is_coarse_ ? atom : (*machine_)[config].states[atom];
  if (key >= first_instants_.size()) first_instants_.resize(key + 1, start);
  if (first_instants_[key] == start) {
    first_instants_[key] = instants_.size();
    instants_.resize(instants_.size() + (is_coarse_ ? 1 : machine_->state(config, atom).instants));
  }
  return first_instants_[key] + (is_coarse_ ? 0 : *place);
}

bool InstantBounds::raise(std::uint32_t instant, Reach reach) {
  Reach& known = instants_[instant].reach;
  if (reach.value <= known.value && reach.spread <= known.spread) return false;
  known = {std::max({known.value, reach.value, reach.spread}), std::max(known.spread, reach.spread)};
  longest_ = std::max(longest_, known.value);
  has_risen_ = true;
  return true;
}

void InstantBounds::pass_back(std::uint32_t instant) {
  for (std::vector<std::uint32_t> risen{instant}; !risen.empty();) {
    const Instant& heir = instants_[risen.back()];
    risen.pop_back();
    if (heir.reach.value == never_compared) continue;
    for (const auto& [source, shift] : heir.sources) {
      // Round a cycle that moves an instant on, its bound would rise for ever.
      if (shift != 0 && instants_[source].shifted_rises >= most_shifted_rises_) continue;
      const auto [value, spread] = heir.reach;
      if (!raise(source, {clamped(Wide{value} - shift),
                          spread == never_compared ? spread : clamped(Wide{spread} + std::abs(shift))})) {
        continue;
      }
      instants_[source].shifted_rises += shift != 0 ? 1 : 0;
      risen.push_back(source);
    }
  }
}

void InstantBounds::note_test(ConfigId config, const Difference& tested) {
  for (const Difference& side : {tested, tested.negated()}) {
    const std::optional<std::uint32_t> instant = find(config, side.plus);
    if (!instant) continue;
    Reach reach{clamped(side.bound)};
    if (side.minus < machine_->atoms().count()) {
      reach.value = clamped(Wide{side.bound} + machine_->lifetime(config, side.minus).hi);
    } else if (side.minus != now_clock) {
      reach.spread = std::abs(side.bound);
    }
    if (raise(*instant, reach)) pass_back(*instant);
  }
}

// The difference may have several values only because its clocks were not kept exact for long enough.
void InstantBounds::note_miss(ConfigId config, const Zone& zone, const Difference& wanted) {
  Time longest = std::max<Time>(1, for_misses_ == 0 ? longest_ : 0);
  machine_->for_each_lifetime(config, [&](ClockId /*clock*/, Lifetime lifetime) {
    if (lifetime.lo != time_inf) longest = std::max(longest, lifetime.is_bounded() ? lifetime.hi : lifetime.lo);
  });
  for_misses_ = std::max(for_misses_, clamped(Wide{2} * longest));
  const auto keep_exact = [&] {
    note_test(config, {wanted.plus, wanted.minus, for_misses_});
    note_test(config, {wanted.minus, wanted.plus, for_misses_});
  };
  keep_exact();
  if (has_risen_) return;
  const Bound nearest = std::min(zone.bound(wanted.plus, wanted.minus), zone.bound(wanted.minus, wanted.plus));
  if (-constant_of(nearest) < for_misses_) {
    // No proof is possible now, and the bounds could go on growing for ever.
    extensions_left_ = std::min(extensions_left_, extensions_after_an_open_miss);
  } else if (extensions_left_ > 0) {
    --extensions_left_;
    for_misses_ = clamped(Wide{4} * for_misses_);
    keep_exact();
  }
}

void InstantBounds::link(ConfigId config, ClockSource source, std::uint32_t instant) {
  const std::optional<std::uint32_t> from = find(config, source.from);
  longest_ = std::max(longest_, std::abs(source.shift));
  if (!from || (*from == instant && source.shift == 0)) return;
  auto& sources = instants_[instant].sources;
  if (std::ranges::find(sources, std::pair(*from, source.shift)) != sources.end()) return;
  sources.emplace_back(*from, source.shift);
  pass_back(instant);
}

void InstantBounds::note_step(ConfigId config, const Step& step) {
  if (!step.target || !machine_->atoms().has_free_clocks()) return;
  const ConfigId target = *step.target;
  const std::size_t atoms = machine_->atoms().count();
  for (const auto& [to, source] : step.copies) {
    if (const std::optional<std::uint32_t> instant = find(target, to)) {
      link(config, source, *instant);
    } else {
      note_test(config, {source.from, now_clock, Anchor::end - source.shift});
    }
  }
  for (Atom atom = 0; atom < atoms; ++atom) {
    if ((*machine_)[config].states[atom] == (*machine_)[target].states[atom]) continue;
    for (std::uint32_t place = 0; place < machine_->state(target, atom).instants; ++place) {
      const ClockId clock = clock_for(ClockKind::Instant, place, atom, atoms);
      if (std::ranges::find(step.copies, clock, &ClockCopy::to) == step.copies.end())
        link(config, {clock}, find(target, clock).value_or(start));
    }
  }
}

void InstantBounds::review(std::size_t states, bool has_ended) {
  if (states == 0) {
    has_risen_ = false;
    states_at_rise_.reset();
  }
  if (!has_risen_ || searches_ >= most_searches) return;
  if (!states_at_rise_) states_at_rise_ = states;
  if (!has_ended && states < 2 * *states_at_rise_ + states_to_learn_from) return;
  if (++searches_ == searches_before_coarse) {
    is_coarse_ = true;
    instants_.resize(1);
    first_instants_.clear();
  }
  throw SearchAgain();
}

void InstantBounds::widen() {
  least_ = clamped(Wide{2} * std::max(least_, longest_));
  most_shifted_rises_ *= 2;
}

}  // namespace devsc::explore
