#include "runtime/host/trace/report_tracks.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace devs {
namespace {

constexpr std::size_t most_parts = 64;  // of one component
constexpr Int most_moments = 1024;
constexpr Int least_moments = 16;
constexpr Int looks_on_the_grid = 500'000;
// A coupled model's report may read every component, so in a larger network it is not looked at after each instant.
constexpr Word components_for_each_instant = 64;

bool is_continuous(Kind kind) { return kind == Kind::Real || kind == Kind::Time; }

}  // namespace

void ReportTracks::meet(std::size_t id, const ComponentInfo& component) {
  if (!component.can_peek) return;
  reporters_.insert(deleted_.extract(id));
  Reporter& reporter = reporters_[id];
  reporter.handle = component.handle;
  reporter.is_atomic = component.atomic;
  if (!component.atomic) coupled_.push_back(&reporter);
}

void ReportTracks::note_transition(std::size_t id, Time time, Transition kind, Time next) {
  if (kind == Transition::Initial) ++present_;
  if (kind == Transition::Deleted) --present_;
  const auto found = reporters_.find(id);
  if (found == reporters_.end()) return;
  Reporter& reporter = found->second;
  reporter.due = next;
  if (!std::exchange(reporter.is_touched, kind != Transition::Deleted)) touched_.push_back(id);
  if (kind != Transition::Deleted) return;
  for (Tracked& part : reporter.parts) part.variable.track.add({time, part.value = NAN});
  deleted_.insert(reporters_.extract(found));
}

// The end of a run may not be known, so the moments are also close together in proportion to the time so far.
Time ReportTracks::moment_after(Time time, Time next_instant) const {
  const Int moments = std::clamp<Int>(looks_on_the_grid / (std::ssize(reporters_) + 1), least_moments, most_moments);
  const Time step = std::max<Time>(std::min(until_ / moments, next_instant / (moments / 8)), 1);
  return time + std::min(step, time_inf - 1 - time);
}

void ReportTracks::close_instant(Simulation& simulation, Time next_instant, bool is_last) {
  const bool is_moment = moment_ <= instant_ || is_last;
  if (is_moment) moment_ = moment_after(instant_, next_instant);
  const Word stride = std::max(present_, model_.atomic_count) / components_for_each_instant + 1;
  skips_coupled_ |= stride > 1;
  if (is_moment) {
    for (auto& [id, reporter] : reporters_) look(simulation, reporter, instant_);
  } else if (++instants_ % stride == 0) {
    for (Reporter* reporter : coupled_) look(simulation, *reporter, instant_);
  }
  for (const std::size_t id : std::exchange(touched_, {})) {
    const auto found = reporters_.find(id);
    if (found != reporters_.end() && found->second.is_touched) look(simulation, found->second, instant_);
  }
}

void ReportTracks::pass_time_to(Simulation& simulation, Time time) {
  while (instant_ < time) {
    close_instant(simulation, time, false);
    instant_ = moment_ > instant_ ? std::min(moment_, time) : time;
  }
}

void ReportTracks::finish(Simulation& simulation, Time end) {
  pass_time_to(simulation, end);
  close_instant(simulation, end, true);
}

// NaN for a part that is missing.
std::vector<double> ReportTracks::values_at(Simulation& simulation, Reporter& reporter, Time time) {
  std::vector<double> values(reporter.parts.size(), NAN);
  PartSplitter splitter({}, model_.decimals, time, [&](const Part& part) {
    if (reporter.parts.size() == most_parts && !reporter.numbers.contains(part.name)) return;
    const std::size_t number = reporter.numbers.number_of(part.name);
    if (number == reporter.parts.size()) {
      const Kind kind = part.name.kind;
      reporter.parts.push_back({{part.name.text, "report", ValueTrack(budget_), kind == Kind::Time, {}, "none"}});
      if (kind == Kind::Bool) reporter.parts.back().variable.members = {"false", "true"};
      values.emplace_back();
    }
    values[number] = part.number(model_.decimals);
  });
  simulation.peek(reporter.handle, time, splitter.sink());
  return values;
}

void ReportTracks::look(Simulation& simulation, Reporter& reporter, Time time) {
  const std::vector<double> values = values_at(simulation, reporter, time);
  const double share = static_cast<double>(time - reporter.looked) /
                       static_cast<double>(std::max<Time>(reporter.looked_ahead - reporter.looked, 1));
  bool may_move = false;
  for (std::size_t number = 0; number < values.size(); ++number) {
    Tracked& part = reporter.parts[number];
    const double value = values[number];
    const double moved = (part.value_ahead - part.value) * std::min(share, 1.0);
    if (std::isfinite(moved) && moved != 0) {
      const bool jumps = !(std::fabs(value - part.value - moved) <= std::fabs(moved) / 2);
      part.variable.track.add({time, jumps ? part.value + moved : value, true});
    }
    part.variable.track.add({time, value});
    part.value = part.value_ahead = value;
    may_move |= is_continuous(reporter.numbers[number].kind);
  }
  reporter.is_touched = false;
  reporter.looked = time;
  reporter.looked_ahead = std::max(std::min(reporter.due, moment_), time);
  if (!may_move) return;
  const std::vector<double> ahead = values_at(simulation, reporter, reporter.looked_ahead);
  for (std::size_t number = 0; number < values.size(); ++number) {
    if (is_continuous(reporter.numbers[number].kind)) reporter.parts[number].value_ahead = ahead[number];
  }
}

std::vector<PlottedVariable> ReportTracks::take(std::size_t id) {
  auto found = reporters_.contains(id) ? reporters_.extract(id) : deleted_.extract(id);
  std::vector<PlottedVariable> variables;
  if (found.empty()) return variables;
  for (Tracked& part : found.mapped().parts) {
    variables.push_back(std::move(part.variable));
    variables.back().is_sampled = skips_coupled_ && !found.mapped().is_atomic;
  }
  return variables;
}

}  // namespace devs
