// The table of operations on scalars. The checker resolves overloads from it, the evaluator dispatches on it, and the
// kernel exports each row to generated code.
#pragma once

// X(name, function, spelling, signature, source, domain). A signature is the result, a colon and the parameters, as
// b(ool), i(nt), r(eal) and t(ime). The first row that fits wins. An empty spelling is for the compiler's own use. One
// that is Total fails for no operands.
#define DEVS_PRIMITIVES(X)                                                    \
  X(AddInt, add_int, "+", "i:ii", Pure, Partial)                              \
  X(AddReal, add_real, "+", "r:rr", Pure, Total)                              \
  X(AddTime, add_time, "+", "t:tt", Pure, Partial)                            \
  X(SubtractInt, subtract_int, "-", "i:ii", Pure, Partial)                    \
  X(SubtractReal, subtract_real, "-", "r:rr", Pure, Total)                    \
  X(SubtractTime, subtract_time, "-", "t:tt", Pure, Partial)                  \
  X(NegateInt, negate_int, "-", "i:i", Pure, Partial)                         \
  X(NegateReal, negate_real, "-", "r:r", Pure, Total)                         \
  X(NegateTime, negate_time, "-", "t:t", Pure, Partial)                       \
  X(MultiplyInt, multiply_int, "*", "i:ii", Pure, Partial)                    \
  X(MultiplyReal, multiply_real, "*", "r:rr", Pure, Total)                    \
  X(MultiplyTimeInt, multiply_time_int, "*", "t:ti", Pure, Partial)           \
  X(MultiplyIntTime, multiply_int_time, "*", "t:it", Pure, Partial)           \
  X(MultiplyTimeReal, multiply_time_real, "*", "t:tr", Pure, Partial)         \
  X(MultiplyRealTime, multiply_real_time, "*", "t:rt", Pure, Partial)         \
  X(DivideReal, divide_real, "/", "r:rr", Pure, Total)                        \
  X(DivideTimeInt, divide_time_int, "/", "t:ti", Pure, Partial)               \
  X(DivideTimeReal, divide_time_real, "/", "t:tr", Pure, Partial)             \
  X(DivideTimeTime, divide_time_time, "/", "r:tt", Pure, Partial)             \
  X(ModuloInt, modulo_int, "%", "i:ii", Pure, Partial)                        \
  X(ModuloReal, modulo_real, "%", "r:rr", Pure, Total)                        \
  X(ModuloTime, modulo_time, "%", "t:tt", Pure, Partial)                      \
  X(ShiftLeft, shift_left, "<<", "i:ii", Pure, Partial)                       \
  X(ShiftRight, shift_right, ">>", "i:ii", Pure, Partial)                     \
  X(BitAnd, bit_and, "&", "i:ii", Pure, Total)                                \
  X(BitOr, bit_or, "|", "i:ii", Pure, Total)                                  \
  X(BitXor, bit_xor, "^", "i:ii", Pure, Total)                                \
  X(BitNot, bit_not, "~", "i:i", Pure, Total)                                 \
  X(WrappingAdd, wrapping_add, "wrapping_add", "i:ii", Pure, Total)           \
  X(WrappingMultiply, wrapping_mul, "wrapping_mul", "i:ii", Pure, Total)      \
  X(Not, logical_not, "!", "b:b", Pure, Total)                                \
  X(FloorDivide, floor_divide, "div", "i:ii", Pure, Partial)                  \
  X(AbsInt, abs_int, "abs", "i:i", Pure, Partial)                             \
  X(AbsReal, abs_real, "abs", "r:r", Pure, Total)                             \
  X(AbsTime, abs_time, "abs", "t:t", Pure, Partial)                           \
  X(MinInt, min_int, "min", "i:ii", Pure, Total)                              \
  X(MinReal, min_real, "min", "r:rr", Pure, Partial)                          \
  X(MinTime, min_int, "min", "t:tt", Pure, Total)                             \
  X(MaxInt, max_int, "max", "i:ii", Pure, Total)                              \
  X(MaxReal, max_real, "max", "r:rr", Pure, Partial)                          \
  X(MaxTime, max_int, "max", "t:tt", Pure, Total)                             \
  X(IntToReal, int_to_real, "real", "r:i", Pure, Total)                       \
  X(SameReal, same_real, "real", "r:r", Pure, Total)                          \
  X(SameInt, same_int, "int", "i:i", Pure, Total)                             \
  X(RealToInt, real_to_int, "int", "i:r", Pure, Partial)                      \
  X(EnumMember, enum_member, "", "i:ii", Pure, Partial)                       \
  X(Ticks, time_to_ticks, "ticks", "i:t", Pure, Partial)                      \
  X(FloorInt, same_int, "floor", "i:i", Pure, Total)                          \
  X(Floor, floor_real, "floor", "i:r", Pure, Partial)                         \
  X(CeilInt, same_int, "ceil", "i:i", Pure, Total)                            \
  X(Ceil, ceil_real, "ceil", "i:r", Pure, Partial)                            \
  X(RoundInt, same_int, "round", "i:i", Pure, Total)                          \
  X(Round, round_real, "round", "i:r", Pure, Partial)                         \
  X(Sqrt, sqrt_real, "sqrt", "r:r", Pure, Total)                              \
  X(Exp, exp_real, "exp", "r:r", Pure, Total)                                 \
  X(Log, log_real, "log", "r:r", Pure, Total)                                 \
  X(Pow, pow_real, "pow", "r:rr", Pure, Total)                                \
  X(Sin, sin_real, "sin", "r:r", Pure, Total)                                 \
  X(Cos, cos_real, "cos", "r:r", Pure, Total)                                 \
  X(Tan, tan_real, "tan", "r:r", Pure, Total)                                 \
  X(Asin, asin_real, "asin", "r:r", Pure, Total)                              \
  X(Acos, acos_real, "acos", "r:r", Pure, Total)                              \
  X(Atan, atan_real, "atan", "r:r", Pure, Total)                              \
  X(Atan2, atan2_real, "atan2", "r:rr", Pure, Total)                          \
  X(Tanh, tanh_real, "tanh", "r:r", Pure, Total)                              \
  X(Random, random, "random", "r:", Chance, Total)                            \
  X(Uniform, uniform, "uniform", "r:rr", Chance, Partial)                     \
  X(UniformTime, uniform_time, "uniform", "t:tt", Chance, Partial)            \
  X(Exponential, exponential, "exponential", "r:r", Chance, Partial)          \
  X(ExponentialTime, exponential_time, "exponential", "t:t", Chance, Partial) \
  X(Normal, normal, "normal", "r:rr", Chance, Partial)                        \
  X(NormalTime, normal_time, "normal", "t:tt", Chance, Partial)               \
  X(Lognormal, lognormal, "lognormal", "r:rr", Chance, Partial)               \
  X(LognormalTime, lognormal_time, "lognormal", "t:tt", Chance, Partial)      \
  X(Triangular, triangular, "triangular", "r:rrr", Chance, Partial)           \
  X(TriangularTime, triangular_time, "triangular", "t:ttt", Chance, Partial)  \
  X(Gamma, gamma, "gamma", "r:rr", Chance, Partial)                           \
  X(GammaTime, gamma_time, "gamma", "t:rt", Chance, Partial)                  \
  X(Weibull, weibull, "weibull", "r:rr", Chance, Partial)                     \
  X(WeibullTime, weibull_time, "weibull", "t:rt", Chance, Partial)            \
  X(UniformInt, uniform_int, "uniform_int", "i:ii", Chance, Partial)          \
  X(Bernoulli, bernoulli, "bernoulli", "b:r", Chance, Partial)                \
  X(Poisson, poisson, "poisson", "i:r", Chance, Partial)                      \
  X(Choose, choose_int, "choose", "i:ii", Choice, Partial)
