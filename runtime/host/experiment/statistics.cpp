#include "runtime/host/experiment/statistics.h"

#include <boost/accumulators/accumulators.hpp>
#include <boost/accumulators/statistics/stats.hpp>
#include <boost/accumulators/statistics/variance.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace devs {
namespace {

namespace accumulators = boost::accumulators;

double student_quantile(Word count, double share) {
  return quantile(boost::math::students_t(static_cast<double>(count - 1)), share);
}

// It is slow, and the same count comes many times in a row.
double student_975(Word count) {
  thread_local std::pair<Word, double> last(0, NAN);
  if (last.first != count) last = {count, count > 1 ? student_quantile(count, 0.975) : NAN};
  return last.second;
}

}  // namespace

// Values are taken relative to the first, which keeps the digits of a large mean with a small spread.
struct Samples::Sample {
  double origin = 0;
  accumulators::accumulator_set<double, accumulators::stats<accumulators::tag::variance>> offsets;
};

Samples::Samples() = default;
Samples::Samples(Samples&& other) noexcept = default;
Samples& Samples::operator=(Samples&& other) noexcept = default;
Samples::~Samples() = default;

void Samples::add(std::size_t sample, double value) {
  if (std::isnan(value)) return;
  if (sample >= samples_.size()) samples_.resize(sample + 1);
  auto& [origin, offsets] = samples_[sample];
  if (accumulators::count(offsets) == 0 && std::isfinite(value)) origin = value;
  offsets(value - origin);
}

Mean Samples::mean_of(std::size_t sample) const {
  if (sample >= samples_.size() || accumulators::count(samples_[sample].offsets) == 0) return {};
  const auto& [origin, offsets] = samples_[sample];
  const Word count = accumulators::count(offsets);
  const auto size = static_cast<double>(count);
  const double sd = std::sqrt(accumulators::variance(offsets) * size / (size - 1));
  return {origin + accumulators::mean(offsets), sd, student_975(count) * sd / std::sqrt(size), count};
}

Interval wilson_interval(const Mean& share) {
  constexpr double z = 1.959963984540054;
  const auto size = static_cast<double>(share.count);
  const double trues = std::round(share.mean * size);
  const double middle = (trues + z * z / 2) / (size + z * z);
  const double half = z * std::sqrt(trues * (size - trues) / size + z * z / 4) / (size + z * z);
  return {trues == 0 ? 0 : middle - half, trues == size ? 1 : middle + half};
}

bool is_surely_positive(const Mean& mean, double risk) {
  if (mean.count < 2) return false;
  if (std::isinf(mean.mean)) return mean.mean > 0;
  return mean.mean > student_quantile(mean.count, 1 - risk) * mean.sd / std::sqrt(static_cast<double>(mean.count));
}

}  // namespace devs
