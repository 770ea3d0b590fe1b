#include "runtime/kernel/text.h"

#include <gtest/gtest.h>

#include <charconv>
#include <cmath>
#include <random>

namespace devs {
namespace {

std::string real_text(double value) {
  char text[max_number_length];
  return {text, format_real(text, value)};
}

std::string time_text(Time time, Int decimals) {
  char text[max_number_length];
  return {text, format_time(text, time, decimals)};
}

TEST(Text, RealsAreWrittenAsToCharsWritesThem) {
  std::mt19937_64 bits(1);
  for (int trial = 0; trial < 200'000; ++trial) {
    const double any = std::bit_cast<double>(bits());
    const double everyday = static_cast<double>(bits() % 100'000) * std::pow(10.0, static_cast<int>(bits() % 40) - 15);
    for (const double value : {any, everyday}) {
      if (std::isnan(value)) continue;
      char expected[64];
      ASSERT_EQ(real_text(value), std::string(expected, std::to_chars(expected, std::end(expected), value).ptr));
    }
  }
}

TEST(Text, EveryNanIsWrittenAlike) {
  EXPECT_EQ(real_text(std::nan("")), "nan");
  EXPECT_EQ(real_text(-std::nan("")), "nan");
}

TEST(Text, TimesAreExactSeconds) {
  EXPECT_EQ(time_text(1'500'000'000, 9), "1.5");
  EXPECT_EQ(time_text(-10, 9), "-0.00000001");
  EXPECT_EQ(time_text(600, 0), "600");
  EXPECT_EQ(time_text(time_inf - 1, 15), "9223.372036854775806");
  EXPECT_EQ(time_text(INT64_MIN, 9), "-9223372036.854775808");
  EXPECT_EQ(time_text(time_inf, 9), "inf");
}

}  // namespace
}  // namespace devs
