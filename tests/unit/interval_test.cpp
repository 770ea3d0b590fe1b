#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <random>

#include "compiler/explore/intervals/primitives.h"
#include "runtime/kernel/primitive_calls.h"

namespace devsc::explore {
namespace {

// NOLINTNEXTLINE(cert-msc32-c,cert-msc51-cpp): the tests must repeat
std::mt19937_64 dice(1);

// Its bits are often at an extreme, where a draw is largest.
struct Running {
  [[noreturn]] static void fail(devs::Fault fault, Word /*first*/ = 0, Word /*second*/ = 0) { throw fault; }
  static bool in_process_form() { return false; }
  static Word bits() { return std::array<Word, 4>{0, ~Word{0}, dice(), dice()}[dice() % 4]; }
  static Int choose(Int lo, Int hi) { return dice() % 2 == 0 ? lo : hi; }
};

Value run(const PrimitiveInfo& row, const Word* operands) {
  Running at;
  switch (row.id) {
#define DEVSC_APPLY(name, function, ...) \
  case Primitive::name:                  \
    return Value::of_word(row.result(), devs::primitive::apply(devs::primitive::function<Running>, at, operands));
    DEVS_PRIMITIVES(DEVSC_APPLY)  // NOLINT(bugprone-branch-clone): some rows share a function
#undef DEVSC_APPLY
  }
  return {};
}

Value any_value(Type type) {
  if (type == bool_type) return Value::of_bool(dice() % 2 == 0);
  const Int whole = static_cast<Int>(dice()) >> std::array<Word, 4>{dice() % 64, dice() % 64, 58, 61}[dice() % 4];
  const bool is_special = dice() % 8 == 0;
  if (type != real_type) return Value::of_int(is_special ? std::array{INT64_MIN, INT64_MAX}[dice() % 2] : whole);
  if (is_special)
    return Value::of_real(std::array<double, 6>{NAN, HUGE_VAL, -HUGE_VAL, 1e308, 1e-308, -0.0}[dice() % 6]);
  return Value::of_real(std::ldexp(static_cast<double>(whole), static_cast<int>(dice() % 3 * (dice() % 40)) - 2));
}

Interval around(Type type, const Value& value) {
  Interval interval = Interval::of(type, value);
  for (Word others = dice() % 3; others > 0; --others) interval.join(Interval::of(type, any_value(type)));
  return interval;
}

bool holds(const Interval& interval, Type type, const Value& value) {
  const Interval point = Interval::of(type, value);
  return point.has_nan ? interval.has_nan : point.has_inf ? interval.has_inf : interval.contains(point.lo);
}

TEST(Intervals, HoldEveryResultAndFaultOfEveryPrimitive) {
  for (const PrimitiveInfo& row : primitives) {
    for (int trial = 0; trial < 3'000; ++trial) {
      std::array<Word, 3> words{};
      Intervals operands;
      std::string shown(row.name);
      for (std::size_t at = 0; at < row.arity(); ++at) {
        const Value value = any_value(row.parameter(at));
        words[at] = value.as_word();
        operands.push_back(around(row.parameter(at), value));
        shown += testing::PrintToString(
            std::tuple(Interval::of(row.parameter(at), value).lo, operands[at].lo, operands[at].hi));
      }
      const PrimitiveEstimate estimate = estimate_primitive(row.id, operands);
      try {
        ASSERT_TRUE(holds(estimate.result, row.result(), run(row, words.data()))) << shown;
      } catch (const devs::Fault fault) {
        using enum devs::Fault;
        if (fault == DivisionByZero || fault == ShiftCount || fault == NoSuchMember || fault == BadDraw) continue;
        ASSERT_TRUE(estimate.overflows || estimate.meets_infinity || estimate.meets_nan) << shown;
      }
    }
  }
}

TEST(Intervals, KeepEveryValueThatPassesAComparison) {
  for (int trial = 0; trial < 20'000; ++trial) {
    const Type type = std::array{int_type, real_type, time_type}[trial % 3];
    const Value left = any_value(type);
    const Value right = dice() % 4 == 0 ? left : any_value(type);
    const std::partial_ordering order = Value::compare(left, right);
    const std::array truths{std::is_eq(order),   std::is_neq(order), std::is_lt(order),
                            std::is_lteq(order), std::is_gt(order),  std::is_gteq(order)};
    const auto comparison = static_cast<std::uint32_t>(dice() % truths.size());
    const Interval narrowed =
        around(type, left).narrowed(static_cast<Comparison>(comparison), truths[comparison], around(type, right), type);
    ASSERT_TRUE(holds(narrowed, type, left)) << trial;
  }
}

TEST(Intervals, ExcuseOnlyTheEndOfTime) {
  const auto overflows = [](Primitive primitive, const Interval& left, const Interval& right) {
    return estimate_primitive(primitive, std::array{left, right}).overflows;
  };
  const Interval later{0, time_inf - 1};
  EXPECT_FALSE(overflows(Primitive::AddTime, Interval::now(), later));
  EXPECT_FALSE(overflows(Primitive::SubtractTime, Interval::now(), Interval::now()));
  EXPECT_TRUE(overflows(Primitive::AddTime, later, Interval::point(1)));
  EXPECT_TRUE(overflows(Primitive::AddTime, Interval::time_passed(0, time_inf), later));
  EXPECT_TRUE(overflows(Primitive::SubtractTime, Interval::any(time_type), Interval::now()));
  EXPECT_TRUE(overflows(Primitive::MultiplyTimeInt, Interval::now(), Interval::point(2)));
}

}  // namespace
}  // namespace devsc::explore
