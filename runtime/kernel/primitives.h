// The table of operations on scalars. The checker resolves overloads from it, the evaluator dispatches on it, and the
// kernel exports each row to generated code.
#pragma once

#include <utility>

#include "runtime/kernel/chance.h"

// X(name, function, spelling, signature, source). A signature is the result, a colon and the parameters, as b(ool),
// i(nt), r(eal) and t(ime). The first row that fits wins. An empty spelling is for the compiler's own use.
#define DEVS_PRIMITIVES(X)                                           \
  X(AddInt, add_int, "+", "i:ii", Pure)                              \
  X(AddReal, add_real, "+", "r:rr", Pure)                            \
  X(AddTime, add_time, "+", "t:tt", Pure)                            \
  X(SubtractInt, subtract_int, "-", "i:ii", Pure)                    \
  X(SubtractReal, subtract_real, "-", "r:rr", Pure)                  \
  X(SubtractTime, subtract_time, "-", "t:tt", Pure)                  \
  X(NegateInt, negate_int, "-", "i:i", Pure)                         \
  X(NegateReal, negate_real, "-", "r:r", Pure)                       \
  X(NegateTime, negate_time, "-", "t:t", Pure)                       \
  X(MultiplyInt, multiply_int, "*", "i:ii", Pure)                    \
  X(MultiplyReal, multiply_real, "*", "r:rr", Pure)                  \
  X(MultiplyTimeInt, multiply_time_int, "*", "t:ti", Pure)           \
  X(MultiplyIntTime, multiply_int_time, "*", "t:it", Pure)           \
  X(MultiplyTimeReal, multiply_time_real, "*", "t:tr", Pure)         \
  X(MultiplyRealTime, multiply_real_time, "*", "t:rt", Pure)         \
  X(DivideReal, divide_real, "/", "r:rr", Pure)                      \
  X(DivideTimeInt, divide_time_int, "/", "t:ti", Pure)               \
  X(DivideTimeReal, divide_time_real, "/", "t:tr", Pure)             \
  X(DivideTimeTime, divide_time_time, "/", "r:tt", Pure)             \
  X(ModuloInt, modulo_int, "%", "i:ii", Pure)                        \
  X(ModuloReal, modulo_real, "%", "r:rr", Pure)                      \
  X(ModuloTime, modulo_time, "%", "t:tt", Pure)                      \
  X(ShiftLeft, shift_left, "<<", "i:ii", Pure)                       \
  X(ShiftRight, shift_right, ">>", "i:ii", Pure)                     \
  X(BitAnd, bit_and, "&", "i:ii", Pure)                              \
  X(BitOr, bit_or, "|", "i:ii", Pure)                                \
  X(BitXor, bit_xor, "^", "i:ii", Pure)                              \
  X(BitNot, bit_not, "~", "i:i", Pure)                               \
  X(WrappingAdd, wrapping_add, "wrapping_add", "i:ii", Pure)         \
  X(WrappingMultiply, wrapping_mul, "wrapping_mul", "i:ii", Pure)    \
  X(Not, logical_not, "!", "b:b", Pure)                              \
  X(FloorDivide, floor_divide, "div", "i:ii", Pure)                  \
  X(AbsInt, abs_int, "abs", "i:i", Pure)                             \
  X(AbsReal, abs_real, "abs", "r:r", Pure)                           \
  X(AbsTime, abs_time, "abs", "t:t", Pure)                           \
  X(MinInt, min_int, "min", "i:ii", Pure)                            \
  X(MinReal, min_real, "min", "r:rr", Pure)                          \
  X(MinTime, min_int, "min", "t:tt", Pure)                           \
  X(MaxInt, max_int, "max", "i:ii", Pure)                            \
  X(MaxReal, max_real, "max", "r:rr", Pure)                          \
  X(MaxTime, max_int, "max", "t:tt", Pure)                           \
  X(IntToReal, int_to_real, "real", "r:i", Pure)                     \
  X(SameReal, same_real, "real", "r:r", Pure)                        \
  X(SameInt, same_int, "int", "i:i", Pure)                           \
  X(RealToInt, real_to_int, "int", "i:r", Pure)                      \
  X(EnumMember, enum_member, "", "i:ii", Pure)                       \
  X(Ticks, time_to_ticks, "ticks", "i:t", Pure)                      \
  X(FloorInt, same_int, "floor", "i:i", Pure)                        \
  X(Floor, floor_real, "floor", "i:r", Pure)                         \
  X(CeilInt, same_int, "ceil", "i:i", Pure)                          \
  X(Ceil, ceil_real, "ceil", "i:r", Pure)                            \
  X(RoundInt, same_int, "round", "i:i", Pure)                        \
  X(Round, round_real, "round", "i:r", Pure)                         \
  X(Sqrt, sqrt_real, "sqrt", "r:r", Pure)                            \
  X(Exp, exp_real, "exp", "r:r", Pure)                               \
  X(Log, log_real, "log", "r:r", Pure)                               \
  X(Pow, pow_real, "pow", "r:rr", Pure)                              \
  X(Sin, sin_real, "sin", "r:r", Pure)                               \
  X(Cos, cos_real, "cos", "r:r", Pure)                               \
  X(Tan, tan_real, "tan", "r:r", Pure)                               \
  X(Asin, asin_real, "asin", "r:r", Pure)                            \
  X(Acos, acos_real, "acos", "r:r", Pure)                            \
  X(Atan, atan_real, "atan", "r:r", Pure)                            \
  X(Atan2, atan2_real, "atan2", "r:rr", Pure)                        \
  X(Tanh, tanh_real, "tanh", "r:r", Pure)                            \
  X(Random, random, "random", "r:", Chance)                          \
  X(Uniform, uniform, "uniform", "r:rr", Chance)                     \
  X(UniformTime, uniform_time, "uniform", "t:tt", Chance)            \
  X(Exponential, exponential, "exponential", "r:r", Chance)          \
  X(ExponentialTime, exponential_time, "exponential", "t:t", Chance) \
  X(Normal, normal, "normal", "r:rr", Chance)                        \
  X(NormalTime, normal_time, "normal", "t:tt", Chance)               \
  X(Lognormal, lognormal, "lognormal", "r:rr", Chance)               \
  X(LognormalTime, lognormal_time, "lognormal", "t:tt", Chance)      \
  X(Triangular, triangular, "triangular", "r:rrr", Chance)           \
  X(TriangularTime, triangular_time, "triangular", "t:ttt", Chance)  \
  X(Gamma, gamma, "gamma", "r:rr", Chance)                           \
  X(GammaTime, gamma_time, "gamma", "t:rt", Chance)                  \
  X(Weibull, weibull, "weibull", "r:rr", Chance)                     \
  X(WeibullTime, weibull_time, "weibull", "t:rt", Chance)            \
  X(UniformInt, uniform_int, "uniform_int", "i:ii", Chance)          \
  X(Bernoulli, bernoulli, "bernoulli", "b:r", Chance)                \
  X(Poisson, poisson, "poisson", "i:r", Chance)                      \
  X(Choose, choose_int, "choose", "i:ii", Choice)

namespace devs::primitive {

template <class T>
T from_word(Word word) {
  if constexpr (sizeof(T) == sizeof(Word)) {
    return std::bit_cast<T>(word);
  } else {
    return word != 0;
  }
}

inline Word to_word(Int value) { return static_cast<Word>(value); }
inline Word to_word(double value) { return std::bit_cast<Word>(value); }
inline Word to_word(bool value) { return value ? 1 : 0; }

// Calls a row's function with its operands given as words.
template <class At, class Result, class... Parameters>
[[gnu::always_inline]] inline Word apply(Result (*function)(At&, Parameters...), At& at, const Word* operands) {
  return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    return to_word(function(at, from_word<Parameters>(operands[Index])...));
  }(std::index_sequence_for<Parameters...>{});
}

}  // namespace devs::primitive
