#include "runtime/host/trace/tracks.h"

#include <algorithm>

namespace devs {
namespace {

// A power of two, so that each later span is made of whole earlier ones.
Word span_for(Time now, std::size_t spans) { return std::bit_ceil(static_cast<Word>(now) / spans + 1); }

}  // namespace

void ValueTrack::add(Time time, double value, std::size_t quota) {
  if (!changes_.empty() && std::bit_cast<Word>(changes_.back().value) == std::bit_cast<Word>(value)) return;
  changes_.push_back({time, value});
  if (changes_.size() <= quota) return;
  // Three changes for each span leave half the quota free.
  span_ = span_for(time, quota / 6);
  thin();
}

void ValueTrack::finish() {
  if (is_thinned()) thin();
}

void ValueTrack::thin() {
  std::vector<Change> kept = {changes_.front()};
  for (auto first = changes_.begin() + 1; first != changes_.end();) {
    const Word span = first->time / span_;
    const auto end =
        std::find_if(first, changes_.end(), [&](const Change& change) { return change.time / span_ != span; });
    const auto [lowest, highest] = std::ranges::minmax_element(first, end, {}, &Change::value);
    for (; first != end; ++first) {
      if (first == lowest || first == highest || first + 1 == end) kept.push_back(*first);
    }
  }
  changes_ = std::move(kept);
}

void EventTrack::add(Time time, std::string text, std::size_t quota) {
  events_.push_back({time, std::move(text)});
  if (events_.size() <= quota) return;
  span_ = span_for(time, quota / 2);
  const auto same_span = [this](const LabelledEvent& one, const LabelledEvent& other) {
    return one.time / span_ == other.time / span_;
  };
  events_.erase(std::unique(events_.begin(), events_.end(), same_span), events_.end());
}

}  // namespace devs
