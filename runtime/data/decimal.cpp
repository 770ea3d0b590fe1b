#include "runtime/data/decimal.h"

#include <algorithm>
#include <utility>

#include "runtime/data/exact_number.h"
#include "runtime/data/spelling.h"

namespace devs {
namespace {

using Wide = unsigned __int128;

constexpr Wide power_of_ten(Int exponent) {
  Wide power = 1;
  for (; exponent > 0; --exponent) power *= 10;
  return power;
}

// More digits than any whole number of ticks has in any unit, and few enough to multiply by a unit's factor.
constexpr Wide full_significand = power_of_ten(32);
constexpr Int widest_power = 38;
constexpr Int largest_exponent = 1'000'000'000;

// ±significand × 10^exponent
struct Number {
  bool negative = false;
  Wide significand = 0;
  Int exponent = 0;
  bool dropped_digits = false;
};

// factor × 10^exponent seconds
struct TimeUnit {
  std::string_view name;
  Word factor;
  Int exponent;
};

constexpr TimeUnit units[] = {{"", 1, 0},     {"s", 1, 0},    {"ms", 1, -3}, {"min", 6, 1},
                              {"h", 36, 2},   {"d", 864, 2},  {"us", 1, -6}, {"ns", 1, -9},
                              {"ps", 1, -12}, {"fs", 1, -15}, {"w", 6048, 2}};

bool starts_with_digit(std::string_view text) { return !text.empty() && text[0] >= '0' && text[0] <= '9'; }

bool take(std::string_view& text, char letter) {
  if (!text.starts_with(letter)) return false;
  text.remove_prefix(1);
  return true;
}

bool take_sign(std::string_view& text) { return !take(text, '+') && take(text, '-'); }

bool take_digits(std::string_view& text, Number& number, bool fraction) {
  const bool any = starts_with_digit(text);
  for (; starts_with_digit(text); text.remove_prefix(1)) {
    if (number.significand < full_significand) {
      number.significand = number.significand * 10 + (text[0] - '0');
    } else {
      number.dropped_digits |= text[0] != '0';
      ++number.exponent;
    }
    if (fraction) --number.exponent;
  }
  return any;
}

bool take_number(std::string_view& text, Number& number) {
  number.negative = take_sign(text);
  bool any = take_digits(text, number, false);
  if (take(text, '.')) any |= take_digits(text, number, true);
  if (!take(text, 'e') && !take(text, 'E')) return any;
  const bool negative = take_sign(text);
  if (!starts_with_digit(text)) return false;
  Int exponent = 0;
  for (; starts_with_digit(text); text.remove_prefix(1)) {
    exponent = std::min(exponent * 10 + (text[0] - '0'), largest_exponent);
  }
  number.exponent += negative ? -exponent : exponent;
  return any;
}

Decimal nearest(const Number& number, Word largest) {
  Wide whole = number.significand;
  if (whole == 0) return {Fit::Exact, 0};
  if (number.exponent < -widest_power) return {Fit::Rounded, 0};
  bool exact = !number.dropped_digits;
  if (number.exponent < 0) {
    const Wide divisor = power_of_ten(-number.exponent);
    exact &= whole % divisor == 0;
    whole = (whole + divisor / 2) / divisor;
  }
  for (Int left = number.exponent; left > 0 && whole <= largest; --left) whole *= 10;
  if (whole > largest) return {Fit::TooLarge, 0};
  const auto magnitude = static_cast<Word>(whole);
  return {exact ? Fit::Exact : Fit::Rounded, static_cast<Int>(number.negative ? 0 - magnitude : magnitude)};
}

// Most numbers are a few digits with at most `decimals` after a point, which need no rounding and no wide arithmetic.
std::optional<Int> scale_plain_number(std::string_view text, Int decimals) {
  constexpr std::size_t safe_digits = 18;
  Word digits = 0;
  std::size_t point = text.size();
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto digit = static_cast<unsigned char>(text[at] - '0');
    if (digit <= 9) {
      digits = digits * 10 + digit;
    } else if (text[at] != '.' || std::exchange(point, at) != text.size()) {
      return std::nullopt;
    }
  }
  const Int missing = decimals - (point == text.size() ? 0 : text.size() - point - 1);
  if (point == 0 || point + decimals > safe_digits || missing < 0) return std::nullopt;
  return digits * ticks_per_second(missing);
}

}  // namespace

Decimal read_whole(std::string_view text) {
  if (const std::optional<Int> plain = scale_plain_number(text, 0)) return {Fit::Exact, *plain};
  Number number;
  if (!take_number(text, number) || !text.empty()) return {};
  return nearest(number, Word{INT64_MAX} + (number.negative ? 1 : 0));
}

Decimal read_ticks(std::string_view text, Int decimals) {
  if (const std::optional<Int> plain = scale_plain_number(text, decimals)) return {Fit::Exact, *plain};
  Number number;
  std::string_view rest = text;
  if (!take_number(rest, number)) return equal_but_for_case(text, "inf") ? Decimal{Fit::Exact, time_inf} : Decimal{};
  const TimeUnit* unit = std::ranges::find(units, trimmed(rest), &TimeUnit::name);
  if (unit == std::end(units)) return {};
  number.significand *= unit->factor;
  number.exponent += unit->exponent + decimals;
  return nearest(number, number.negative ? Word{INT64_MAX} + 1 : time_inf - 1);
}

Decimal read_multiple(std::string_view text, Time unit) {
  Number number;
  if (!take_number(text, number) || !text.empty()) return {};
  for (; unit % 10 == 0; unit /= 10) ++number.exponent;
  for (; number.significand > power_of_ten(widest_power) / unit; number.significand /= 10, ++number.exponent) {
    number.dropped_digits |= number.significand % 10 != 0;
  }
  number.significand *= unit;
  return nearest(number, time_inf - 1);
}

std::optional<ExactNumber> read_exact(std::string_view text) {
  constexpr Int widest_exponent = 400;
  Number number;
  if (!take_number(text, number) || number.dropped_digits || std::abs(number.exponent) > widest_exponent) return {};
  const TimeUnit* unit = std::ranges::find(units, trimmed(text), &TimeUnit::name);
  if (unit == std::end(units)) return {};
  const auto size = static_cast<__int128>(number.significand * unit->factor);
  return ExactNumber{number.negative ? -size : size, number.exponent + unit->exponent, !unit->name.empty()};
}

bool share_exponent(std::vector<ExactNumber>& numbers) {
  constexpr auto largest = static_cast<__int128>(power_of_ten(36));
  Int least = largest_exponent;
  for (const ExactNumber& number : numbers) {
    if (number.significand != 0) least = std::min(least, number.exponent);
  }
  for (ExactNumber& number : numbers) {
    for (; number.exponent > least; --number.exponent) {
      if (number.significand > largest || number.significand < -largest) return false;
      number.significand *= 10;
    }
    number.exponent = least;
  }
  return true;
}

std::string ExactNumber::text() const {
  Wide size = significand < 0 ? -significand : significand;
  Int power = size == 0 ? 0 : exponent;
  for (; size != 0 && size % 10 == 0; size /= 10) ++power;
  std::string digits;
  for (; size != 0 || digits.empty(); size /= 10) digits.insert(0, 1, static_cast<char>('0' + size % 10));
  if (power >= 0) {
    digits.append(power, '0');
  } else {
    digits.insert(0, std::max<Int>(1 - power - std::ssize(digits), 0), '0');
    digits.insert(digits.size() + power, ".");
  }
  return (significand < 0 ? "-" : "") + digits + (is_time ? "s" : "");
}

std::optional<Time> exact_ticks(std::string_view text, Int decimals) {
  const Decimal ticks = read_ticks(text, decimals);
  return ticks.fit == Fit::Exact ? std::optional(ticks.value) : std::nullopt;
}

}  // namespace devs
