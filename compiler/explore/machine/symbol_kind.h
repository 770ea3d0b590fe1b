// What can be told of a symbol from its number alone.
#pragma once

#include "compiler/ir/value.h"

namespace devsc::explore {

enum class SymbolKind : std::uint8_t {
  Moment,  // an instant that is not before the start
  Span,    // the difference of two instants
  OtherTime,
  Serial,
};

inline Value make_symbol(SymbolKind kind, std::uint32_t index) {
  return Value::of_symbol(Word{index} << 2 | static_cast<Word>(kind));
}
inline SymbolKind kind_of(const Value& symbol) { return static_cast<SymbolKind>(symbol.symbol() & 3); }
inline std::uint32_t index_of(const Value& symbol) { return symbol.symbol() >> 2; }

inline bool is_serial(const Value& value) { return value.is_symbol() && kind_of(value) == SymbolKind::Serial; }
inline bool is_open_time(const Value& value) { return value.is_symbol() && !is_serial(value); }

// Calls `visit` with each symbol in a value.
void for_each_symbol(const Value& value, const auto& visit) {
  if (value.is_symbol()) return visit(value);
  value.for_each_part([&](const Value& part) { for_each_symbol(part, visit); });
}

// No serial number starts above this, or grows by more than its square root at a time.
inline constexpr Int greatest_first_serial = Int{1} << 40;

}  // namespace devsc::explore
