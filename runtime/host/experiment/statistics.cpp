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
    points_.push_back({point, {}});
    for (std::size_t index = 0; index < measures.size(); ++index) {
      const Measure& measure = measures[index];
      if (!is_quantity(measure.kind) && measure.kind != Kind::Bool) continue;
      points_.back().estimates.push_back({measure.name, measure.kind == Kind::Time, NAN, NAN, NAN});
      samples_.push_back({index, 0, {}});
    }
  }
  for (Sample& sample : samples_) {
    const std::optional<double> number = measures[sample.measure].number;
    if (!number) continue;
    if (accumulators::count(sample.offsets) == 0 && std::isfinite(*number)) sample.origin = *number;
    sample.offsets(*number - sample.origin);
  }
}

void Estimator::close_point() {
  if (samples_.empty()) return;
  for (std::size_t index = 0; index < samples_.size(); ++index) {
    const Sample& sample = samples_[index];
    Estimate& estimate = points_.back().estimates[index];
    estimate.runs = accumulators::count(sample.offsets);
    if (estimate.runs == 0) continue;
    const auto runs = static_cast<double>(estimate.runs);
    const double t = runs > 1 ? quantile(boost::math::students_t(runs - 1), 0.975) : NAN;
    estimate.mean = sample.origin + accumulators::mean(sample.offsets);
    estimate.sd = std::sqrt(accumulators::variance(sample.offsets) * runs / (runs - 1));
    estimate.ci95 = t * estimate.sd / std::sqrt(runs);
  }
  samples_.clear();
}

std::vector<PointSummary> Estimator::finish() {
  close_point();
  return std::move(points_);
}

}  // namespace devs
