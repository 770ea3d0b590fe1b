// log, exp and pow from + - * / alone, so that their bits are the same on every machine. The streams of processes use
// them, so every bit is a promise to users. log and exp are within two units of the last place.
#pragma once

#include "runtime/kernel/type_info.h"

namespace devs::portable {

inline constexpr double infinity = __builtin_inf();
// ln 2 in two parts. The first has 32 bits, so its product with an exponent is exact.
inline constexpr double ln2_high = 0x1.62e42feep-1;
inline constexpr double ln2_low = 0x1.a39ef35793c76p-33;

constexpr double power_of_two(Int exponent) { return std::bit_cast<double>(static_cast<Word>(exponent + 1023) << 52); }

// For x >= 0. With x = m * 2^e and m near 1, log m = 2 atanh(s) for s = (m - 1) / (m + 1), whose series is short.
[[gnu::always_inline]] constexpr double log(double x) {
  if (x == 0) return -infinity;
  if (!(x < infinity)) return x;
  const bool tiny = x < 0x1p-1022;
  const auto bits = std::bit_cast<Word>(tiny ? x * 0x1p54 : x);
  const Int e = static_cast<Int>(bits - std::bit_cast<Word>(0x1.6a09e667f3bcdp-1)) >> 52;
  const auto m = std::bit_cast<double>(bits - (static_cast<Word>(e) << 52));
  const auto scale = static_cast<double>(tiny ? e - 54 : e);
  const double s = (m - 1) / (m + 1);
  const double z = s * s;
  const double w = z * z;
  const double rest = z * (1.0 / 3 + w * (1.0 / 7 + w * (1.0 / 11 + w * (1.0 / 15 + w * (1.0 / 19))))) +
                      w * (1.0 / 5 + w * (1.0 / 9 + w * (1.0 / 13 + w * (1.0 / 17 + w * (1.0 / 21)))));
  return scale * ln2_high + (2 * s + (2 * s * rest + scale * ln2_low));
}

// With x = k ln 2 + r and r small, Taylor's series for exp r, in two halves that the processor can do at once.
constexpr double exp(double x) {
  if (!(x <= 710)) return x + infinity;
  if (x < -746) return 0;
  const auto k = static_cast<Int>(x * 0x1.71547652b82fep0 + 1100.5) - 1100;
  const double r = (x - static_cast<double>(k) * ln2_high) - static_cast<double>(k) * ln2_low;
  const double z = r * r;
  const double even =
      1.0 / 2 + z * (1.0 / 24 + z * (1.0 / 720 + z * (1.0 / 40320 + z * (1.0 / 3628800 + z * (1.0 / 479001600)))));
  const double odd =
      1.0 / 6 + z * (1.0 / 120 + z * (1.0 / 5040 + z * (1.0 / 362880 + z * (1.0 / 39916800 + z * (1.0 / 6227020800)))));
  // In two steps, since 2^k itself may be out of range.
  return (1 + (r + z * (even + r * odd))) * power_of_two(k / 2) * power_of_two(k - k / 2);
}

// For base >= 0 and exponent > 0.
constexpr double pow(double base, double exponent) { return base == 1 ? 1 : exp(exponent * log(base)); }

}  // namespace devs::portable
