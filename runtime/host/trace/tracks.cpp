#include "runtime/host/trace/tracks.h"

#include <algorithm>

namespace devs {
namespace {

// A power of two, so that each later span is made of whole earlier ones.
Word span_for(Time now, std::size_t spans) { return std::bit_ceil(static_cast<Word>(now) / spans + 1); }

}  // namespace

void ValueTrack::add(Change change) {
  const bool is_same =
      !changes_.empty() && std::bit_cast<Word>(changes_.back().value) == std::bit_cast<Word>(change.value);
  if (is_same && !change.is_ramp) return;
  changes_.push_back(change);
  ++budget_->changes;
  thin_if_full();
}

void ValueTrack::settle(Time time, double value) {
  if (!changes_.empty() && changes_.back().time == time && !changes_.back().is_ramp) changes_.pop_back();
  add({time, value});
}

void ValueTrack::thin_if_full() {
  const std::size_t quota =
      std::clamp(TrackBudget::thinned_in_all / budget_->tracks, TrackBudget::least_in_one, TrackBudget::thinned_in_one);
  const bool has_room = span_ == 0 && budget_->changes <= TrackBudget::unthinned_in_all;
  if (changes_.size() <= (has_room ? TrackBudget::unthinned_in_one : quota)) return;
  // Three changes for each span leave half the quota free.
  span_ = span_for(changes_.back().time, quota / 6);
  thin();
}

void ValueTrack::finish() {
  thin_if_full();
  if (span_ != 0) thin();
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

}  // namespace devs
