#include "runtime/host/trace/event_log.h"

namespace devs {
namespace {

// Of a log that is thinned and full.
constexpr std::size_t stretches_kept = 40;

}  // namespace

bool EventLog::wants(Time time) {
  if (stretches_.empty()) stretches_.push_back({0, time, time, true, {}});
  if (time != stretches_.back().to && in_last_stretch_ >= most_thinned_ / stretches_kept) {
    const Word number = stretches_.back().number + 1;
    const bool kept = number % stride_ == 0;
    if (kept || stretches_.back().kept) stretches_.push_back({number, time, time, kept, {}});
    stretches_.back().number = number;
    in_last_stretch_ = 0;
  }
  ++in_last_stretch_;
  stretches_.back().to = time;
  return stretches_.back().kept;
}

void EventLog::add(LoggedEvent event) {
  stretches_.back().events.push_back(std::move(event));
  if (++size_ > limit_) thin();
}

void EventLog::thin() {
  is_thinned_ = true;
  limit_ = most_thinned_;
  for (drop_unwanted(); size_ > limit_; drop_unwanted()) stride_ *= 2;
}

// A stretch that is too large by itself goes too.
void EventLog::drop_unwanted() {
  std::vector<Stretch> left;
  for (Stretch& stretch : stretches_) {
    if (stretch.number % stride_ != 0 || stretch.events.size() > limit_) {
      size_ -= stretch.events.size();
      stretch = {stretch.number, stretch.from, stretch.to, false, {}};
    }
    if (stretch.kept || left.empty() || left.back().kept) {
      left.push_back(std::move(stretch));
    } else {
      left.back().number = stretch.number;
      left.back().to = stretch.to;
    }
  }
  stretches_ = std::move(left);
}

}  // namespace devs
