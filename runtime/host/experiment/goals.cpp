#include "runtime/host/experiment/goals.h"

#include <cstdlib>

#include "runtime/data/exact_number.h"
#include "runtime/data/messages.h"
#include "runtime/data/spelling.h"

namespace devs {
namespace {

// `level[*].mean` is another way to write `level.mean`.
std::string without_stars(std::string name) {
  for (std::size_t at = name.find("[*]"); at != std::string::npos; at = name.find("[*]")) name.erase(at, 3);
  return name;
}

// A number, a percentage, or a time in seconds.
double read_amount(const ExperimentDesign& design, const std::string& option, const std::string& name,
                   std::string text) {
  const std::optional<NamedParts> parts = look_up_parts(design, option, name);
  const auto refusal = [&, typed = text](const std::string& wanted) {
    return InputError(option + " " + printable(name, 80) + ": expected " + wanted + ", but found " + backticked(typed));
  };
  text = trimmed(text);
  std::erase(text, '_');
  const bool is_percentage = text.ends_with('%');
  if (is_percentage) text.pop_back();
  std::optional<ExactNumber> amount = read_exact(text);
  if (!amount || (amount->is_time && is_percentage)) throw refusal("a number, a percentage or a time");
  if (amount->is_time && parts && parts->kind != Kind::Time) throw refusal("a number, since this report is no time");
  if (is_percentage) amount->exponent -= 2;
  return std::strtod(amount->text().c_str(), nullptr);
}

// A bool's own half-width is 0 for as long as all runs agree.
double half_width_of(const Estimate& estimate) {
  if (estimate.name.kind != Kind::Bool) return estimate.ci95;
  const Interval interval = wilson_interval(estimate);
  return std::max(estimate.ci95, (interval.high - interval.low) / 2);
}

// Whether some part has a value, and all that have one pass the test.
bool all_with_values(const std::vector<Estimate>& estimates, const std::string& name, const auto& passes) {
  bool any = false;
  for (const Estimate& estimate : estimates) {
    if (estimate.count == 0 || !estimate.name.is_meant_by(name)) continue;
    if (!passes(estimate)) return false;
    any = true;
  }
  return any;
}

}  // namespace

std::optional<NamedParts> look_up_parts(const ExperimentDesign& design, const std::string& option,
                                        const std::string& name) {
  const std::string first = name.substr(0, name.find_first_of(".["));
  const bool is_roots = std::ranges::count(design.model().reports, first, &ReportInfo::name) > 0;
  if (design.options().report_all && !is_roots && first != name) return std::nullopt;
  return find_parts(design.model(), option, name);
}

Precision::Precision(const ExperimentDesign& design, const Setting& setting)
    : name_(without_stars(setting.name)),
      is_share_(trimmed(setting.text).ends_with('%')),
      half_width_(read_amount(design, "--precision", name_, setting.text)) {
  if (half_width_ <= 0) throw InputError("--precision " + printable(name_, 80) + ": the half-width must be above 0");
}

bool Precision::is_reached(const Estimator& estimator) const {
  const Word least = std::min(least_runs, estimator.runs());
  return all_with_values(estimator.estimates_of(name_), name_, [&](const Estimate& estimate) {
    return estimate.count >= least &&
           half_width_of(estimate) <= half_width_ * (is_share_ ? std::fabs(estimate.mean) : 1);
  });
}

Constraint::Constraint(const ExperimentDesign& design, const Bound& bound)
    : name_(without_stars(bound.name)),
      is_least_(bound.is_least),
      limit_(read_amount(design, "--subject-to", name_, bound.text)) {}

bool Constraint::is_met(const PointSummary& summary) const {
  return all_with_values(summary.estimates, name_, [&](const Estimate& estimate) {
    return is_least_ ? estimate.mean >= limit_ : estimate.mean <= limit_;
  });
}

}  // namespace devs
