// All that a search knows of one atomic component, apart from the values of its clocks.
#pragma once

#include "compiler/explore/budget.h"
#include "compiler/explore/machine/step.h"

namespace devsc::explore {

// The clocks that an atom has beside its own: any number of each kind.
enum class ClockKind : std::uint8_t { Wait, After, Instant };
inline constexpr std::size_t clock_kinds = 3;

inline ClockId clock_for(ClockKind kind, std::size_t place, Atom atom, std::size_t atom_count) {
  const std::size_t clock = (1 + clock_kinds * place + static_cast<std::size_t>(kind)) * atom_count + atom;
  if (clock >= now_clock) throw LimitReached("too many clocks run at once; try a smaller network");
  return clock;
}

// The `place` of an instant's clock.
inline std::optional<std::size_t> instant_of(ClockId clock, std::size_t atom_count) {
  if (clock < atom_count || clock >= now_clock) return std::nullopt;
  const std::size_t row = clock / atom_count - 1;
  if (row % clock_kinds != static_cast<std::size_t>(ClockKind::Instant)) return std::nullopt;
  return row / clock_kinds;
}

// What there is to a lifetime, beside its bounds, when that comes from the clock.
struct Anchor {
  static constexpr Time end = 1;  // any will do but 0, which would mean that it is over at once

  bool is_set = false;  // it lasts until a given instant, and its clock is so set as to be `end` then
  Value opening = {};   // if it is a symbol: the instant before which the window does not end
  std::optional<ClockSource> source = {};  // only during a step that sets the clock

  bool operator==(const Anchor&) const = default;
};

struct Wait {
  Lifetime lifetime;
  Anchor anchor = {.source = ClockSource()};
};

struct Timer {
  enum Heap : std::uint8_t { Waits, Windows, Afters };

  ClockId clock;
  Lifetime lifetime;
  Heap heap;
  Int age, ticket;  // as the scheduler has them
  Anchor anchor = {};

  bool operator==(const Timer&) const = default;
};
// In the order of their clocks.
using Timers = std::vector<Timer>;

struct AtomState {
  std::vector<Value> variables;
  Lifetime lifetime = {};
  Word draws = 0;
  Timers timers = {};

  // Only where values may be symbols.
  Anchor anchor = {};
  Value began = {};  // the instant of the last restart, if `elapsed` is read
  std::uint32_t instants = 0;
  std::vector<Int> latest_serials = {};  // by family

  bool operator==(const AtomState&) const = default;
};
using StateId = std::uint32_t;

// Lets `change` replace each part of a value for whose type `is_wanted` holds. It must keep the order of keys.
void change_parts(Type type, Value& value, const auto& is_wanted, const auto& change) {
  if (is_wanted(type)) return change(value);
  if (is(type, Kind::Map)) {
    for (auto& [key, element] : value.own_entries()) {
      // Moving the entry to a new key would compare it with the others.
      change_parts(type->key, const_cast<Value&>(key), is_wanted, change);
      change_parts(type->element, element, is_wanted, change);
    }
  } else if (is(type, Kind::List) || is(type, Kind::Struct)) {
    Value::Items& items = value.own_items();
    for (std::size_t at = 0; at < items.size(); ++at)
      change_parts(is(type, Kind::List) ? type->element : type->fields[at].type, items[at], is_wanted, change);
  }
}

}  // namespace devsc::explore
