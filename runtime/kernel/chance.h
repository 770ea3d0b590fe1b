// The distributions. at.bits() gives the next 64 bits of the calling component's stream. A model in process
// form, as at.in_process_form() tells, has faster methods, whose bits are the same on every machine.
// They are spelled out because the numbers drawn must never change, which no library promises.
#pragma once

#include "runtime/kernel/arithmetic.h"
#include "runtime/kernel/streams.h"
#include "runtime/kernel/ziggurat.h"

namespace devs::primitive {

void require(auto& at, bool holds, const char* rule) {
  if (!holds) at.fail(Fault::BadDraw, text_operand(rule));
}

inline bool finite(double a) { return __builtin_isfinite(a); }
inline bool positive(double a) { return a > 0 && finite(a); }
inline bool not_negative(double a) { return a >= 0 && finite(a); }

inline double fraction_of(Word bits) { return static_cast<double>(bits >> 11) * 0x1p-53; }
inline double exponential_of(Word bits) { return 0.0 - log(1 - fraction_of(bits)); }

double random(auto& at) { return fraction_of(at.bits()); }

// In (0, 1], so that its logarithm is finite.
double random_above_zero(auto& at) { return 1 - random(at); }

[[gnu::always_inline]] inline double log_for(auto& at, double a) {
  return at.in_process_form() ? portable::log(a) : log(a);
}
double exp_for(auto& at, double a) { return at.in_process_form() ? portable::exp(a) : exp(a); }
double pow_for(auto& at, double a, double b) { return at.in_process_form() ? portable::pow(a, b) : pow(a, b); }

double standard_exponential(auto& at) {
  if (at.in_process_form()) return ziggurat::exponential(at);
  // Compiled code may have it ready.
  if constexpr (requires { at.exponential(); }) return at.exponential();
  return exponential_of(at.bits());
}

double standard_normal(auto& at) {
  if (at.in_process_form()) return ziggurat::normal(at);
  // Box and Muller's transform.
  const double radius = __builtin_sqrt(2 * standard_exponential(at));
  return radius * cos(6.283185307179586 * random(at));
}

// Marsaglia and Tsang's method.
double standard_gamma(auto& at, double shape) {
  const double boost = shape < 1 ? pow_for(at, random_above_zero(at), 1 / shape) : 1;
  const double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
  const double c = 1 / __builtin_sqrt(9 * d);
  for (;;) {
    const double x = standard_normal(at);
    const double root = 1 + c * x;
    if (root <= 0) continue;
    const double v = root * root * root;
    if (log_for(at, random_above_zero(at)) <= x * x / 2 + d * (1 - v + log_for(at, v))) return d * v * boost;
  }
}

double uniform(auto& at, double lo, double hi) {
  require(at, not_negative(hi - lo), "uniform(a, b) needs finite a <= b");
  return lo + (hi - lo) * random(at);
}

inline constexpr const char* exponential_rule = "exponential(mean) needs a finite mean >= 0";

double exponential(auto& at, double mean) {
  require(at, not_negative(mean), exponential_rule);
  return mean * standard_exponential(at);
}

double normal(auto& at, double mean, double sd) {
  require(at, finite(mean) && not_negative(sd), "normal(mean, sd) needs a finite mean and a finite sd >= 0");
  return mean + sd * standard_normal(at);
}

// Inlined, so that what it works out from constant parameters is worked out while compiling.
[[gnu::always_inline]] inline double lognormal(auto& at, double mean, double sd) {
  require(at, positive(mean) && not_negative(sd), "lognormal(mean, sd) needs a finite mean > 0 and a finite sd >= 0");
  const double variance = log_for(at, 1 + (sd / mean) * (sd / mean));
  return mean * exp_for(at, __builtin_sqrt(variance) * standard_normal(at) - variance / 2);
}

double triangular(auto& at, double lo, double mode, double hi) {
  const double width = hi - lo;
  require(at, lo <= mode && mode <= hi && finite(width), "triangular(lo, mode, hi) needs finite lo <= mode <= hi");
  const double u = random(at);
  if (u * width < mode - lo) return lo + __builtin_sqrt(u * width * (mode - lo));
  return hi - __builtin_sqrt((1 - u) * width * (hi - mode));
}

double gamma(auto& at, double shape, double scale) {
  require(at, positive(shape) && positive(scale), "gamma(shape, scale) needs both to be finite and above 0");
  return scale * standard_gamma(at, shape);
}

double weibull(auto& at, double shape, double scale) {
  require(at, positive(shape) && positive(scale), "weibull(shape, scale) needs both to be finite and above 0");
  return scale * pow_for(at, standard_exponential(at), 1 / shape);
}

Int uniform_int(auto& at, Int lo, Int hi) {
  require(at, lo <= hi, "uniform_int(lo, hi) needs lo <= hi");
  return uniform_between(lo, hi, [&] { return at.bits(); });
}

bool bernoulli(auto& at, double p) {
  require(at, p >= 0 && p <= 1, "bernoulli(p) needs 0 <= p <= 1");
  return random(at) < p;
}

// Splits the trials at a beta-distributed order statistic until few are left.
Int binomial(auto& at, Int trials, double p) {
  Int successes = 0;
  while (trials > 16) {
    const Int rank = (trials + 1) / 2;
    const double below = standard_gamma(at, static_cast<double>(rank));
    const double pivot = below / (below + standard_gamma(at, static_cast<double>(trials + 1 - rank)));
    if (pivot >= p) {
      trials = rank - 1;
      p /= pivot;
    } else {
      successes += rank;
      trials -= rank;
      p = (p - pivot) / (1 - pivot);
    }
  }
  for (; trials > 0; --trials) successes += random(at) < p ? 1 : 0;
  return successes;
}

// Ahrens and Dieter's method: leap over most arrivals of a unit Poisson process with one gamma draw.
Int poisson(auto& at, double mean) {
  require(at, mean >= 0 && mean <= 1e18, "poisson(mean) needs 0 <= mean <= 1e18");
  Int arrivals = 0;
  while (mean > 16) {
    const auto leap = static_cast<Int>(mean * 0.875);
    const double reached = standard_gamma(at, static_cast<double>(leap));
    if (reached >= mean) return arrivals + binomial(at, leap - 1, mean / reached);
    arrivals += leap;
    mean -= reached;
  }
  const double least = exp_for(at, -mean);
  for (double product = random(at); product > least; product *= random(at)) ++arrivals;
  return arrivals;
}

Int discrete(auto& at, Int count, auto weight) {
  constexpr const char* rule = "discrete(weights) needs finite weights >= 0, not all of them 0";
  double total = 0;
  Int last_possible = 0;
  for (Int index = 0; index < count; ++index) {
    require(at, not_negative(weight(index)), rule);
    total += weight(index);
    if (weight(index) > 0) last_possible = index;
  }
  require(at, positive(total), rule);
  const double mark = random(at) * total;
  double reached = 0;
  for (Int index = 0; index < last_possible; ++index) {
    reached += weight(index);
    if (mark < reached) return index;
  }
  return last_possible;
}

inline double real_ticks(Time a) { return a == time_inf ? __builtin_inf() : static_cast<double>(a); }

// For a draw that is not negative. The next event waits for this, and adding a half is the shortest way.
Time draw_to_ticks(auto& at, double ticks) {
  if (!(ticks < 0x1p52)) return round_to_ticks(at, ticks);
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is not negative, and these bits are the promised ones
  if (at.in_process_form()) return static_cast<Time>(ticks + 0.5);
  return (static_cast<Time>(2 * ticks) + 1) >> 1;  // exactly round_to_ticks, even just below a half
}

Time uniform_time(auto& at, Time lo, Time hi) {
  return round_to_ticks(at, uniform(at, real_ticks(lo), real_ticks(hi)));
}
Time exponential_time(auto& at, Time mean) {
  require(at, mean >= 0 && mean != time_inf, exponential_rule);
  return draw_to_ticks(at, static_cast<double>(mean) * standard_exponential(at));
}
Time normal_time(auto& at, Time mean, Time sd) {
  return round_to_ticks(at, normal(at, real_ticks(mean), real_ticks(sd)));
}
Time lognormal_time(auto& at, Time mean, Time sd) {
  return draw_to_ticks(at, lognormal(at, real_ticks(mean), real_ticks(sd)));
}
Time triangular_time(auto& at, Time lo, Time mode, Time hi) {
  return round_to_ticks(at, triangular(at, real_ticks(lo), real_ticks(mode), real_ticks(hi)));
}
Time gamma_time(auto& at, double shape, Time scale) { return round_to_ticks(at, gamma(at, shape, real_ticks(scale))); }
Time weibull_time(auto& at, double shape, Time scale) {
  return round_to_ticks(at, weibull(at, shape, real_ticks(scale)));
}

Int choose_int(auto& at, Int lo, Int hi) {
  require(at, lo <= hi, "choose(lo, hi) needs lo <= hi");
  return at.choose(lo, hi);
}

}  // namespace devs::primitive
