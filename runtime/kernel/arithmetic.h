// The language's checked arithmetic. Compiled code and the evaluator both call these, so they cannot differ.
// `at` is the place of the call: at.fail(fault, operands...) does not return.
#pragma once

#include "runtime/kernel/faults.h"

namespace devs::primitive {

Int add_int(auto& at, Int a, Int b) {
  Int sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) at.fail(Fault::IntOverflow);
  return sum;
}

Int subtract_int(auto& at, Int a, Int b) {
  Int difference = 0;
  if (__builtin_sub_overflow(a, b, &difference)) at.fail(Fault::IntOverflow);
  return difference;
}

Int multiply_int(auto& at, Int a, Int b) {
  Int product = 0;
  if (__builtin_mul_overflow(a, b, &product)) at.fail(Fault::IntOverflow);
  return product;
}

Int negate_int(auto& at, Int a) { return subtract_int(at, 0, a); }
Int abs_int(auto& at, Int a) { return a < 0 ? negate_int(at, a) : a; }

// Operands are seldom negative, and unsigned division by a constant is much shorter than flooring division.
Int floor_divide(auto& at, Int a, Int b) {
  if (__builtin_expect(a >= 0 && b > 0, 1)) return static_cast<Int>(static_cast<Word>(a) / static_cast<Word>(b));
  if (b == 0) at.fail(Fault::DivisionByZero);
  if (b == -1) return negate_int(at, a);
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

Int modulo_int(auto& at, Int a, Int b) {
  if (__builtin_constant_p(b) && b > 0 && (b & (b - 1)) == 0) return a & (b - 1);
  if (__builtin_expect(a >= 0 && b > 0, 1)) return static_cast<Int>(static_cast<Word>(a) % static_cast<Word>(b));
  if (b == 0) at.fail(Fault::DivisionByZero);
  if (b == -1) return 0;
  const Int rest = a % b;
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

Int shift_left(auto& at, Int a, Int count) {
  if (count < 0 || count > 63) at.fail(Fault::ShiftCount, count);
  return static_cast<Int>(static_cast<Word>(a) << count);
}

Int shift_right(auto& at, Int a, Int count) {
  if (count < 0 || count > 63) at.fail(Fault::ShiftCount, count);
  return a >> count;
}

Int bit_and(auto&, Int a, Int b) { return a & b; }
Int bit_or(auto&, Int a, Int b) { return a | b; }
Int wrapping_add(auto&, Int a, Int b) { return static_cast<Int>(static_cast<Word>(a) + static_cast<Word>(b)); }
Int wrapping_mul(auto&, Int a, Int b) { return static_cast<Int>(static_cast<Word>(a) * static_cast<Word>(b)); }
Int bit_xor(auto&, Int a, Int b) { return a ^ b; }
Int bit_not(auto&, Int a) { return ~a; }
Int min_int(auto&, Int a, Int b) { return b < a ? b : a; }
Int max_int(auto&, Int a, Int b) { return b > a ? b : a; }
Int same_int(auto&, Int a) { return a; }
bool logical_not(auto&, bool a) { return !a; }

Int enum_member(auto& at, Int index, Int count) {
  if (index < 0 || index >= count) at.fail(Fault::NoSuchMember, index, count);
  return index;
}

double add_real(auto&, double a, double b) { return a + b; }
double subtract_real(auto&, double a, double b) { return a - b; }
double multiply_real(auto&, double a, double b) { return a * b; }
double divide_real(auto&, double a, double b) { return a / b; }
double negate_real(auto&, double a) { return -a; }
double abs_real(auto&, double a) { return __builtin_fabs(a); }
double same_real(auto&, double a) { return a; }
double int_to_real(auto&, Int a) { return static_cast<double>(a); }

double modulo_real(auto&, double a, double b) {
  const double rest = __builtin_fmod(a, b);
  if (rest == 0) return __builtin_copysign(0.0, b);
  return (rest < 0) != (b < 0) ? rest + b : rest;
}

double min_real(auto& at, double a, double b) {
  if (__builtin_isunordered(a, b)) at.fail(Fault::NanOrder);
  return b < a ? b : a;
}

double max_real(auto& at, double a, double b) {
  if (__builtin_isunordered(a, b)) at.fail(Fault::NanOrder);
  return b > a ? b : a;
}

inline constexpr double two_to_63 = 9223372036854775808.0;

Int real_to_int(auto& at, double a) {
  if (!(a >= -two_to_63 && a < two_to_63)) at.fail(Fault::NotAnInt, std::bit_cast<Word>(a));
  return static_cast<Int>(a);
}

// Exact, and without the call to the C library that a portable build would make.
inline Int nearest(double a) {
  const auto whole = static_cast<Int>(a);
  const double rest = a - static_cast<double>(whole);
  return whole + (rest >= 0.5 ? 1 : 0) - (rest <= -0.5 ? 1 : 0);
}

Int floor_real(auto& at, double a) {
  const Int whole = real_to_int(at, a);
  return whole - (static_cast<double>(whole) > a ? 1 : 0);
}

Int ceil_real(auto& at, double a) {
  const Int whole = real_to_int(at, a);
  return whole + (static_cast<double>(whole) < a ? 1 : 0);
}

Int round_real(auto& at, double a) {
  real_to_int(at, a);
  return nearest(a);
}

// The kernel is built with -fno-builtin for these, so that no optimiser rewrites one into another.
extern "C" {
double exp(double) noexcept;
double log(double) noexcept;
double pow(double, double) noexcept;
double sin(double) noexcept;
double cos(double) noexcept;
double tan(double) noexcept;
double asin(double) noexcept;
double acos(double) noexcept;
double atan(double) noexcept;
double atan2(double, double) noexcept;
double tanh(double) noexcept;
}

double sqrt_real(auto&, double a) { return __builtin_sqrt(a); }
double exp_real(auto&, double a) { return exp(a); }
double log_real(auto&, double a) { return log(a); }
double pow_real(auto&, double a, double b) { return pow(a, b); }
double sin_real(auto&, double a) { return sin(a); }
double cos_real(auto&, double a) { return cos(a); }
double tan_real(auto&, double a) { return tan(a); }
double asin_real(auto&, double a) { return asin(a); }
double acos_real(auto&, double a) { return acos(a); }
double atan_real(auto&, double a) { return atan(a); }
double atan2_real(auto&, double a, double b) { return atan2(a, b); }
double tanh_real(auto&, double a) { return tanh(a); }

Time add_time(auto& at, Time a, Time b) {
  if (a == time_inf || b == time_inf) return time_inf;
  Time sum = 0;
  if (__builtin_add_overflow(a, b, &sum) || sum == time_inf) at.fail(Fault::TimeOverflow);
  return sum;
}

Time subtract_time(auto& at, Time a, Time b) {
  if (b == time_inf) at.fail(Fault::InfiniteTime);
  if (a == time_inf) return time_inf;
  Time difference = 0;
  if (__builtin_sub_overflow(a, b, &difference) || difference == time_inf) at.fail(Fault::TimeOverflow);
  return difference;
}

Time negate_time(auto& at, Time a) { return subtract_time(at, 0, a); }
Time abs_time(auto& at, Time a) { return a < 0 ? negate_time(at, a) : a; }

Time multiply_time_int(auto& at, Time a, Int b) {
  if (a == time_inf) {
    if (b <= 0) at.fail(Fault::InfiniteTime);
    return time_inf;
  }
  Time product = 0;
  if (__builtin_mul_overflow(a, b, &product) || product == time_inf) at.fail(Fault::TimeOverflow);
  return product;
}

Time multiply_int_time(auto& at, Int a, Time b) { return multiply_time_int(at, b, a); }

Time divide_time_int(auto& at, Time a, Int b) {
  if (a == time_inf) return multiply_time_int(at, a, b);
  return b == -1 ? negate_time(at, a) : floor_divide(at, a, b);
}

Time modulo_time(auto& at, Time a, Time b) {
  if (a == time_inf || b == time_inf) at.fail(Fault::InfiniteTime);
  return modulo_int(at, a, b);
}

Time round_to_ticks(auto& at, double ticks) {
  if (ticks >= two_to_63) return time_inf;
  if (!(ticks >= -two_to_63)) at.fail(ticks < 0 ? Fault::TimeOverflow : Fault::TimeIsNan);
  return nearest(ticks);
}

Time scale_infinity(auto& at, double factor) {
  if (!(factor > 0) || __builtin_isinf(factor)) at.fail(Fault::InfiniteTime);
  return time_inf;
}

Time multiply_time_real(auto& at, Time a, double b) {
  return a == time_inf ? scale_infinity(at, b) : round_to_ticks(at, static_cast<double>(a) * b);
}

Time multiply_real_time(auto& at, double a, Time b) { return multiply_time_real(at, b, a); }

Time divide_time_real(auto& at, Time a, double b) {
  return a == time_inf ? scale_infinity(at, b) : round_to_ticks(at, static_cast<double>(a) / b);
}

double divide_time_time(auto& at, Time a, Time b) {
  if (a == time_inf && b == time_inf) at.fail(Fault::InfiniteTime);
  if (b == time_inf) return 0.0;
  return a == time_inf ? __builtin_inf() : static_cast<double>(a) / static_cast<double>(b);
}

Int time_to_ticks(auto& at, Time a) {
  if (a == time_inf) at.fail(Fault::InfiniteTime);
  return a;
}

}  // namespace devs::primitive
