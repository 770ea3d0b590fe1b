#include "runtime/host/trace/wait_tracks.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "runtime/data/messages.h"
#include "runtime/data/spelling.h"
#include "runtime/host/leaves.h"

namespace devs {
namespace {

constexpr std::size_t most_waits_in_lanes = 300'000;
constexpr std::size_t longest_source = 80;

}  // namespace

int WaitTracks::line_of(const WaitInfo& wait) {
  if (wait.position == nullptr) return ended;
  const std::string_view position = wait.position;
  const auto [known, is_new] =
      line_numbers_.try_emplace(std::string(position.substr(0, position.rfind(':'))), lines_.size());
  if (is_new) {
    std::string_view source = wait.excerpt;
    source = source.substr(0, source.find('\n'));
    source.remove_prefix(source.find('|') + 1);
    lines_.emplace_back(known->first.substr(known->first.rfind('/') + 1), printable(trimmed(source), longest_source));
  }
  return known->second;
}

void WaitTracks::hold(Word handle, const WaitInfo& wait) { held_[handle].push_back({wait.process, line_of(wait)}); }

void WaitTracks::claim(Word handle, std::size_t id, Time time) {
  const auto held = held_.extract(handle);
  if (held.empty()) return;
  for (const HeldWait& wait : held.mapped()) move(components_[id], wait, time);
}

void WaitTracks::end_all(std::size_t id, Time time) {
  const auto found = components_.find(id);
  while (found != components_.end() && !found->second.waiters.empty())
    move(found->second, {found->second.waiters.begin()->first, ended}, time);
}

void WaitTracks::move(Component& component, const HeldWait& wait, Time time) {
  if (waits_in_lanes_ >= most_waits_in_lanes && !lanes_end_) lanes_end_ = time;
  const auto [found, is_new] = component.waiters.try_emplace(wait.process, Waiter{ended, component.lanes.size()});
  Waiter& waiter = found->second;
  if (!lanes_end_ && (wait.line != ended || !is_new)) {
    if (is_new) component.lanes.push_back({wait.process, {}});
    auto& lines = component.lanes[waiter.lane].lines;
    if (!lines.empty() && lines.back().first == time && wait.line != ended) lines.pop_back();
    lines.emplace_back(time, wait.line);
    ++waits_in_lanes_;
  }
  count(component, std::exchange(waiter.line, wait.line), time, -1);
  count(component, wait.line, time, 1);
  if (wait.line == ended) component.waiters.erase(found);
}

void WaitTracks::count(Component& component, int line, Time time, Int change) {
  if (line == ended) return;
  auto found = component.counts.find(line);
  if (found == component.counts.end()) {
    const auto& [label, source] = lines_[line];
    found = component.counts.emplace(line, Count{{label + "  " + source, "waiting", ValueTrack(budget_)}}).first;
    found->second.variable.track.add({0, 0});
  }
  found->second.variable.track.settle(time, static_cast<double>(found->second.waiting += change));
}

std::vector<PlottedVariable> WaitTracks::take_counts(std::size_t id) {
  std::vector<PlottedVariable> variables;
  if (!components_.contains(id)) return variables;
  for (auto& [line, count] : components_[id].counts) variables.push_back(std::move(count.variable));
  return variables;
}

PageData WaitTracks::processes_data(std::size_t id) const {
  PageData processes = PageData::array();
  if (!components_.contains(id)) return processes;
  for (const Lane& lane : components_.at(id).lanes) {
    PageData times = PageData::array(), places = PageData::array();
    for (const auto& [time, line] : lane.lines) {
      times.push_back(as_number(Kind::Time, time, decimals_));
      places.push_back(line);
    }
    processes.push_back({{"name", lane.process}, {"times", std::move(times)}, {"places", std::move(places)}});
  }
  return processes;
}

PageData WaitTracks::lines_data() const {
  PageData lines = PageData::array();
  for (const auto& [label, source] : lines_) lines.push_back({{"label", label}, {"source", source}});
  return lines;
}

}  // namespace devs
