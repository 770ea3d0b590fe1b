// Means with their confidence intervals, from values that come one at a time.
#pragma once

#include <cmath>
#include <memory>
#include <vector>

#include "runtime/kernel/type_info.h"

namespace devs {

struct Mean {
  double mean = NAN;
  double sd = NAN;    // of the sample; NaN for a single value
  double ci95 = NAN;  // the half-width of Student's interval
  Word count = 0;
};

struct Interval {
  double low;
  double high;
};

// Any number of samples, numbered from 0.
class Samples {
 public:
  Samples();
  Samples(Samples&& other) noexcept;
  Samples& operator=(Samples&& other) noexcept;
  ~Samples();

  // NaN is left out.
  void add(std::size_t sample, double value);
  Mean mean_of(std::size_t sample) const;

 private:
  struct Sample;

  std::vector<Sample> samples_;
};

// Wilson's 95% interval for the share of true, from the mean of zeros and ones.
Interval wilson_interval(const Mean& share);

// Whether the true mean is above 0 by a one-sided t-test, which errs with a chance of `risk`.
bool is_surely_positive(const Mean& mean, double risk);

}  // namespace devs
