#include "runtime/host/pace.h"

#include <poll.h>

#include <algorithm>
#include <cmath>

namespace devs {
namespace {

constexpr long double longest_wait = 50e6;

}  // namespace

WallClock::Duration WallClock::now() { return std::chrono::steady_clock::now().time_since_epoch(); }

bool WallClock::wait(Duration longest, int descriptor) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(longest);
  const timespec timeout{seconds.count(), (longest - seconds).count()};
  pollfd file{descriptor, POLLIN, 0};
  return ppoll(&file, 1, &timeout, nullptr) > 0;
}

Pace::Pace(WallClock& clock, double speed, Int decimals, Time start)
    : clock_(clock),
      ticks_per_nanosecond_(static_cast<long double>(speed) * ticks_per_second(decimals) / 1e9L),
      start_(start),
      started_(clock.now()) {}

Time Pace::present() const {
  const long double time = start_ + (clock_.now() - started_).count() * ticks_per_nanosecond_;
  return static_cast<Time>(std::min<long double>(time, time_inf - 1));
}

long double Pace::nanoseconds_until(Time time) const {
  return std::ceil((time - start_) / ticks_per_nanosecond_) - (clock_.now() - started_).count();
}

Pace::Wake Pace::wait(Time time, int descriptor) {
  const long double left = time == time_inf ? longest_wait : std::clamp(nanoseconds_until(time), 0.0L, longest_wait);
  if ((left > 0 || descriptor >= 0) && clock_.wait(WallClock::Duration(std::llround(left)), descriptor))
    return Wake::Readable;
  return time != time_inf && nanoseconds_until(time) <= 0 ? Wake::Due : Wake::NotYet;
}

void Pace::note_lag(Time time) {
  worst_lag_ = std::max(worst_lag_, WallClock::Duration(std::llround(-nanoseconds_until(time))));
}

}  // namespace devs
