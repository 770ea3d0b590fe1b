// Decimal numbers and times of any scale, for sums that must not round. decimal.cpp defines these.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/kernel/type_info.h"

namespace devs {

// significand × 10^exponent, which is in seconds if it was written with a unit.
struct ExactNumber {
  __int128 significand;
  Int exponent;
  bool is_time;

  // `1500`, `-0.25`, `90s`.
  std::string text() const;
};

// `12`, `1e-3`, `1.5min`. Nothing for other text, or for more digits or a wider exponent than a real has.
std::optional<ExactNumber> read_exact(std::string_view text);

// Gives them all the least of their exponents. False if they, or a difference of two, would not fit then.
bool share_exponent(std::vector<ExactNumber>& numbers);

}  // namespace devs
