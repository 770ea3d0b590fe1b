// Ints that only count up, and whose copies are only compared. A search keeps their order and forgets their values.
//
// Each `+= CONSTANT` is taken for such a counter until it is seen to be none. Then it is refused, and the search begins
// again. Invariant: the serials of a family are all above its base, and only the greatest is ever increased. So the
// result is above all the others, whatever the gaps between them.
#pragma once

#include <set>

#include "compiler/explore/machine/atom_state.h"
#include "compiler/explore/machine/interner.h"
#include "compiler/explore/machine/symbol_kind.h"

namespace devsc::explore {

class Serials {
 public:
  // The first three throw SearchAgain if they refuse a counter. None means that this is known to be no serial number.
  std::optional<Value> count_up(const Value& value, Location where, Atom atom, AtomState& state);
  std::strong_ordering order(const Value& left, const Value& right);
  [[noreturn]] void refuse(const Value& serial);

  // Numbers the families in the order in which they come, and the serials of each from 1.
  void renumber(std::span<Value* const> serials, AtomState& state);

  std::size_t refusals() const { return refused_.size(); }

 private:
  struct Serial {
    Location counter;
    Int base;
    Atom atom;
    std::uint32_t family;
    Int rank;

    bool operator==(const Serial&) const = default;
  };
  struct Hash {
    std::size_t operator()(const Serial& serial) const {
      return mix(mix(mix(mix(serial.counter.line, serial.base), serial.atom), serial.family), serial.rank);
    }
  };

  const Serial& operator[](const Value& serial) const { return serials_[index_of(serial)]; }
  Value value_of(const Serial& serial) { return make_symbol(SymbolKind::Serial, serials_(serial)); }

  Interner<Serial, Hash> serials_;
  std::set<Location> refused_;
};

}  // namespace devsc::explore
