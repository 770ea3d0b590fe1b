// Sums up the runs of each point as they come.
#pragma once

#include "runtime/host/experiment/outcome.h"

namespace devs {

struct Estimate {
  std::string name;
  bool is_time;
  double mean;
  double sd;      // of the sample; NaN for a single run
  double ci95;    // the half-width of Student's interval for the mean
  Word runs = 0;  // that gave a value: all, but for those where an optional is `none`
};

struct PointSummary {
  Word point;
  std::vector<Estimate> estimates;  // of the numbers, times and bools
};

class Estimator {
 public:
  Estimator();
  ~Estimator();

  // The runs of one point must come together.
  void add(Word point, const std::vector<Measure>& measures);
  std::vector<PointSummary> finish();

 private:
  struct Sample;

  void close_point();

  std::vector<PointSummary> points_;
  std::vector<Sample> samples_;  // of the last point
};

}  // namespace devs
