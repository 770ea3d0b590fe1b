// Exact arithmetic on decimal text. A double cannot stand in: it holds 16 digits, and a time has 19.
#pragma once

#include <optional>
#include <string_view>

#include "runtime/kernel/type_info.h"

namespace devs {

enum class Fit { Exact, Rounded, TooLarge, Malformed };

struct Decimal {
  Fit fit = Fit::Malformed;
  Int value = 0;  // the nearest, halves away from zero
};

// `12`, `+12.0`, `1.2e1`.
Decimal read_whole(std::string_view text);

// Seconds, or a number with a unit, or `inf`: `90`, `1.5min`, `2e3 ms`.
Decimal read_ticks(std::string_view text, Int decimals);

// A number without a unit, times `unit`, which is above 0.
Decimal read_multiple(std::string_view text, Time unit);

// As read_ticks, but nothing unless the fit is exact.
std::optional<Time> exact_ticks(std::string_view text, Int decimals);

}  // namespace devs
