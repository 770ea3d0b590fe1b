#include "compiler/explore/zones/zone.h"

#include <algorithm>

namespace devsc::explore {
namespace {

constexpr Bound plus(Bound a, Bound b) { return a == unbounded || b == unbounded ? unbounded : a + b - ((a | b) & 1); }

bool exceeds(Wide constant, Time limit) { return limit == never_compared || (limit != time_inf && constant > limit); }

Bound bound_of(const Difference& difference) { return weak(difference.bound) - (difference.strict ? 1 : 0); }

// Floyd and Warshall's. After extrapolation most rows have few bounds, so only those are followed. Going
// through number 0 fills them in, so that comes last.
template <class Number>
void find_shortest_paths(Number* matrix, std::size_t size, Number none) {
  Few<std::pair<std::size_t, Number>, 16> onward(size);
  for (std::size_t via = size; via-- > 0;) {
    std::size_t count = 0;
    for (std::size_t to = 0; to < size; ++to) {
      onward[count] = {to, matrix[via * size + to]};
      count += to != via && matrix[via * size + to] != none ? 1 : 0;
    }
    for (std::size_t from = 0; from < size && count > 0; ++from) {
      Number* row = matrix + from * size;
      const Number first = row[via];
      if (first == none || from == via) continue;
      for (const auto& [to, second] : std::span(onward.data(), count))
        row[to] = std::min(row[to], first + second - ((first | second) & 1));
    }
  }
}

}  // namespace

std::size_t Zone::number_of(ClockId clock) const {
  const auto found = std::lower_bound(clocks_.begin(), clocks_.end(), clock);
  return found != clocks_.end() && *found == clock ? found - clocks_.begin() + 1 : 0;
}

ClockRange Zone::range(ClockId clock) const {
  const std::size_t number = number_of(clock);
  if (number == 0) return {};
  ClockRange found{-constant_of(at(0, number))};
  if (at(number, 0) != unbounded) found.hi = constant_of(at(number, 0));
  return found;
}

bool Zone::can_reach(ClockId clock, Time value) const { return at(number_of(clock), 0) >= weak(value); }
bool Zone::can_be_below(ClockId clock, Time value) const { return at(0, number_of(clock)) > weak(-Wide{value}); }

bool Zone::at_least(ClockId clock, Time value) { return constrain(0, number_of(clock), weak(-Wide{value})); }
bool Zone::at_most(ClockId clock, Time value) { return constrain(number_of(clock), 0, weak(value)); }
bool Zone::below(ClockId clock, Time value) { return constrain(number_of(clock), 0, strict(value)); }

bool Zone::allows(const Difference& difference) const {
  return plus(bound_of(difference), bound(difference.minus, difference.plus)) >= weak(0);
}

bool Zone::require(const Difference& difference) {
  return constrain(number_of(difference.plus), number_of(difference.minus), bound_of(difference));
}

// The matrix was canonical, so a shorter path takes the new bound just once.
bool Zone::constrain(std::size_t row, std::size_t column, Bound bound) {
  if (bound >= at(row, column)) return true;
  if (plus(bound, at(column, row)) < weak(0)) return false;
  for (std::size_t from = 0; from < size(); ++from) {
    const Bound to_column = plus(at(from, row), bound);
    if (to_column >= at(from, column)) continue;
    for (std::size_t to = 0; to < size(); ++to) at(from, to) = std::min(at(from, to), plus(to_column, at(column, to)));
  }
  return true;
}

void Zone::close() {
  // A shortest path has fewer bounds than the zone has clocks, and there are at most some thousands.
  constexpr Bound most_narrow = Bound{1} << 46;
  constexpr std::int64_t narrow_unbounded = std::int64_t{1} << 61;
  Few<std::int64_t, 256> narrow(bounds_.size(), boost::container::default_init);
  for (std::size_t at = 0; at < bounds_.size(); ++at) {
    const Bound bound = bounds_[at];
    if (bound != unbounded && (bound > most_narrow || bound < -most_narrow))
      return find_shortest_paths(bounds_.data(), size(), unbounded);
    narrow[at] = bound == unbounded ? narrow_unbounded : static_cast<std::int64_t>(bound);
  }
  find_shortest_paths(narrow.data(), size(), narrow_unbounded);
  std::ranges::transform(narrow, bounds_.begin(),
                         [](std::int64_t bound) { return bound == narrow_unbounded ? unbounded : Bound{bound}; });
}

Zone Zone::carried_over(const ClockUses& uses, std::span<const ClockId> restarted,
                        std::span<const ClockCopy> copies) const {
  Clocks clocks;
  Few<std::size_t, 13> sources{0};
  Few<std::pair<std::size_t, Time>> shifts;
  for (const ClockUse& use : uses) {
    const auto copy = std::ranges::find(copies, use.clock, &ClockCopy::to);
    const ClockId source = copy != copies.end()                               ? copy->source.from
                           : std::ranges::binary_search(restarted, use.clock) ? now_clock
                                                                              : use.clock;
    if (copy != copies.end() && copy->source.shift != 0) shifts.emplace_back(sources.size(), copy->source.shift);
    clocks.push_back(use.clock);
    sources.push_back(number_of(source));
    if (source != now_clock && sources.back() == 0) throw std::logic_error("a clock that was dropped is needed again");
  }
  std::vector<Bound> bounds(sources.size() * sources.size());
  Bound* next = bounds.data();
  for (const std::size_t row : sources) {
    for (const std::size_t column : sources) *next++ = at(row, column);
  }
  Zone zone(std::move(clocks), std::move(bounds));
  for (const auto& [clock, shift] : shifts) {
    for (std::size_t other = 0; other < sources.size(); ++other) {
      zone.at(clock, other) = plus(zone.at(clock, other), weak(shift));
      zone.at(other, clock) = plus(zone.at(other, clock), weak(-Wide{shift}));
    }
  }
  return zone;
}

// Differences stay as they are, and each clock rises until some clock meets its ceiling. That leaves it canonical.
void Zone::let_time_pass(const ClockUses& uses) {
  for (std::size_t row = 1; row < size(); ++row) {
    Bound latest = unbounded;
    for (std::size_t other = 1; other < size(); ++other) {
      const Time ceiling = uses[other - 1].ceiling;
      if (ceiling != time_inf) latest = std::min(latest, plus(at(row, other), weak(ceiling)));
    }
    at(row, 0) = latest;
  }
}

void Zone::extrapolate(const ClockUses& uses) {
  bool changed = false;
  const auto widen = [&](Bound& bound, Bound wider) {
    changed = changed || bound != wider;
    bound = wider;
  };
  Few<bool, 16> is_past_upper(size());
  for (std::size_t clock = 1; clock < size(); ++clock)
    is_past_upper[clock] = exceeds(-constant_of(at(0, clock)), uses[clock - 1].upper);
  for (std::size_t row = 1; row < size(); ++row) {
    const ClockUse& use = uses[row - 1];
    const bool past_lower = exceeds(-constant_of(at(0, row)), use.lower);
    const auto is_idle = [&](std::size_t column) {
      const Wide shift =
          column != 0 && uses[column - 1].may_be_negative ? std::max<Wide>(constant_of(at(0, column)), 0) : 0;
      return past_lower || exceeds(constant_of(at(row, column)) - shift, use.lower);
    };
    if (is_idle(0)) widen(at(row, 0), use.ceiling == time_inf ? unbounded : weak(use.ceiling));
    for (std::size_t column = 1; column < size(); ++column) {
      if (column == row || at(row, column) == unbounded || (!is_idle(column) && !is_past_upper[column])) continue;
      const auto [least, spread] = std::minmax(use.spread, uses[column - 1].spread);
      const bool is_spared = least != never_compared && constant_of(at(row, column)) <= spread;
      widen(at(row, column), is_spared ? std::max(at(row, column), strict(-Wide{spread})) : unbounded);
    }
  }
  for (std::size_t column = 1; column < size(); ++column) {
    const Time upper = uses[column - 1].upper;
    const Bound lowest = uses[column - 1].may_be_negative ? unbounded : weak(0);
    if (is_past_upper[column]) widen(at(0, column), upper == never_compared ? lowest : strict(-Wide{upper}));
  }
  if (changed) close();
}

}  // namespace devsc::explore
