#include "compiler/check/numbers.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "compiler/support/diagnostics/syntax.h"
#include "runtime/data/decimal.h"

namespace devsc {
namespace {

constexpr std::string_view units[] = {"s", "ms", "us", "ns", "ps", "fs", "min", "h", "d", "w"};

// As `resolution` is written: `100us`.
std::string tick_text(Int decimals) {
  const Int thousands = (decimals + 2) / 3;
  return fmt::format("1{}{}", std::string(3 * thousands - decimals, '0'), units[thousands]);
}

}  // namespace

std::optional<Node> number_literal(const ast::Expr& number, bool negative, Int decimals, Diagnostics& diagnostics) {
  std::string text = number.text;
  std::erase(text, '_');
  const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  if (hexadecimal) text.erase(0, 2);
  if (negative) text.insert(0, "-");
  const char* end = text.data() + text.size();
  const auto literal = [&](Type type, Value value) {
    return Node{.op = Op::Literal, .type = type, .where = number.where, .value = std::move(value)};
  };
  const auto out_of_range = [&](const char* type) -> Diagnostic& {
    return diagnostics.report(number.where, Diag::NumberOutOfRange, number.text, type);
  };

  Int whole = 0;
  if (const auto read = std::from_chars(text.data(), end, whole, hexadecimal ? 16 : 10);
      read.ptr == end && !text.empty()) {
    if (read.ec == std::errc()) return literal(int_type, Value::of_int(whole));
    out_of_range("int").help("a `real` reaches further; write it with a point or an exponent");
    return {};
  }
  double real = 0;
  const auto read = std::from_chars(text.data(), end, real);
  const std::string_view unit(read.ptr, end);
  if (hexadecimal || (!unit.empty() && std::ranges::count(units, unit) == 0)) {
    diagnostics.report(number.where, Diag::BadNumber, number.text)
        .help(hexadecimal ? "hexadecimal has the digits 0 to f, and takes no unit"
                          : "the units of time are fs, ps, ns, us, ms, s, min, h, d and w");
    return {};
  }
  if (unit.empty()) {
    if (read.ec == std::errc()) return literal(real_type, Value::of_real(real));
    out_of_range("real");
    return {};
  }
  const devs::Decimal ticks = devs::read_ticks(text, decimals);
  if (ticks.fit == devs::Fit::Exact) return literal(time_type, Value::of_int(ticks.value));
  if (ticks.fit == devs::Fit::Rounded) {
    diagnostics.report(number.where, Diag::FractionOfTick, number.text, tick_text(decimals))
        .help("round it, or declare a finer `resolution`");
  } else {
    out_of_range("time").help("a coarser `resolution` reaches further");
  }
  return {};
}

}  // namespace devsc
