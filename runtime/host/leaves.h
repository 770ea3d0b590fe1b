// Takes values apart into the columns of a table or the signals of a trace: a struct gives one for each field.
#pragma once

#include <cmath>
#include <string>

#include "runtime/data/forms.h"

namespace devs {

// Calls visit(name, type) for each part that is no plain struct, in wire order. Fields are named `name.field`.
template <class Visit>
void for_each_leaf(const std::string& name, const TypeInfo& type, const Visit& visit) {
  if (!is_record(type)) return visit(name, type);
  for (const FieldInfo& field : type.fields) for_each_leaf(name + "." + field.name, *field.type, visit);
}

// What a leaf holds: an optional's value, which is null for `none`, and any other leaf's own.
inline const Word* held_value(const TypeInfo& leaf, const Word* words) {
  return !is_optional(leaf) ? words : *words != 0 ? words + 1 : nullptr;
}

inline bool is_container(Kind kind) { return kind == Kind::List || kind == Kind::Map; }
inline bool is_quantity(Kind kind) { return kind == Kind::Int || kind == Kind::Real || kind == Kind::Time; }

// A value's first word as a number: a time in seconds, a bool or enum by its rank, and anything longer by its length.
inline double as_number(Kind kind, Word word, Int decimals) {
  const auto whole = static_cast<Int>(word);
  if (kind == Kind::Real) return std::bit_cast<double>(word);
  if (is_container(kind)) return static_cast<double>(true_length(word));
  if (kind != Kind::Time) return static_cast<double>(whole);
  return whole == time_inf ? HUGE_VAL : static_cast<double>(whole) / static_cast<double>(ticks_per_second(decimals));
}

}  // namespace devs
