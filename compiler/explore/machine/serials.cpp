#include "compiler/explore/machine/serials.h"

namespace devsc::explore {

void Serials::refuse(const Value& serial) {
  refused_.insert((*this)[serial].counter);
  throw SearchAgain();
}

std::optional<Value> Serials::count_up(const Value& value, Location where, Atom atom, AtomState& state) {
  std::vector<Int>& latest = state.latest_serials;
  if (value.is_symbol()) {
    Serial next = (*this)[value];
    if (next.rank != latest[next.family]) refuse(value);
    next.rank = ++latest[next.family];
    return value_of(next);
  }
  if (refused_.contains(where) || value.as_int() < 0 || value.as_int() > greatest_first_serial) return std::nullopt;
  latest.push_back(1);
  return value_of({where, value.as_int(), atom, static_cast<std::uint32_t>(latest.size() - 1), 1});
}

std::strong_ordering Serials::order(const Value& left, const Value& right) {
  if (!left.is_symbol()) return 0 <=> order(right, left);
  const Serial& serial = (*this)[left];
  if (right.is_symbol()) {
    const Serial& other = (*this)[right];
    if (other.atom == serial.atom && other.family == serial.family) return serial.rank <=> other.rank;
  } else if (right.as_int() <= serial.base) {
    return std::strong_ordering::greater;
  } else if (right.as_int() == std::numeric_limits<Int>::max()) {
    return std::strong_ordering::less;
  }
  refuse(left);
}

void Serials::renumber(std::span<Value* const> serials, AtomState& state) {
  std::map<std::uint32_t, std::uint32_t> families;
  std::vector<std::map<Int, Int>> ranks;
  for (const Value* value : serials) {
    const Serial& serial = (*this)[*value];
    if (families.try_emplace(serial.family, ranks.size()).second) ranks.emplace_back();
    ranks[families[serial.family]][serial.rank] = 0;
  }
  state.latest_serials.assign(ranks.size(), 0);
  for (std::size_t family = 0; family < ranks.size(); ++family) {
    for (auto& [old, rank] : ranks[family]) rank = ++state.latest_serials[family];
  }
  for (Value* value : serials) {
    Serial serial = (*this)[*value];
    serial.family = families[serial.family];
    serial.rank = ranks[serial.family][serial.rank];
    *value = value_of(serial);
  }
}

}  // namespace devsc::explore
