#include "runtime/host/experiment/statistics.h"

#include <boost/accumulators/accumulators.hpp>
#include <boost/accumulators/statistics/stats.hpp>
#include <boost/accumulators/statistics/variance.hpp>
#include <boost/math/distributions/students_t.hpp>

#include "runtime/host/leaves.h"

namespace devs {

namespace accumulators = boost::accumulators;

// Values are taken relative to the first, which keeps the digits of a large mean with a small spread.
struct Estimator::Sample {
  std::size_t measure;
  double origin;
  accumulators::accumulator_set<double, accumulators::stats<accumulators::tag::variance>> offsets;
};

Estimator::Estimator() = default;
Estimator::~Estimator() = default;

void Estimator::add(Word point, const std::vector<Measure>& measures) {
  if (points_.empty() || points_.back().point != point) {
    close_point();
    points_.push_back({point, 0, {}});
    for (std::size_t index = 0; index < measures.size(); ++index) {
      const Measure& measure = measures[index];
      if (!is_quantity(measure.kind) && measure.kind != Kind::Bool) continue;
      points_.back().estimates.push_back({measure.name, measure.kind == Kind::Time, NAN, NAN, NAN});
      samples_.push_back({index, std::isfinite(measure.number) ? measure.number : 0, {}});
    }
  }
  ++points_.back().runs;
  for (Sample& sample : samples_) sample.offsets(measures[sample.measure].number - sample.origin);
}

void Estimator::close_point() {
  if (samples_.empty()) return;
  const auto runs = static_cast<double>(points_.back().runs);
  const double t = runs > 1 ? quantile(boost::math::students_t(runs - 1), 0.975) : NAN;
  Estimate* estimate = points_.back().estimates.data();
  for (const Sample& sample : samples_) {
    estimate->mean = sample.origin + accumulators::mean(sample.offsets);
    estimate->sd = std::sqrt(accumulators::variance(sample.offsets) * runs / (runs - 1));
    estimate->ci95 = t * estimate->sd / std::sqrt(runs);
    ++estimate;
  }
  samples_.clear();
}

std::vector<PointSummary> Estimator::finish() {
  close_point();
  return std::move(points_);
}

}  // namespace devs
