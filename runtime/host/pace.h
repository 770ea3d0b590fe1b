// Ties a model's time to the wall clock.
#pragma once

#include <chrono>

#include "runtime/kernel/type_info.h"

namespace devs {

// The monotonic clock, unless a test overrides it.
class WallClock {
 public:
  using Duration = std::chrono::nanoseconds;

  virtual ~WallClock() = default;

  virtual Duration now();
  // Returns whether the file can be read, which ends the wait, as a signal does. The descriptor may be -1.
  virtual bool wait(Duration longest, int descriptor);
};

// Every deadline counts from the start, so lag does not add up.
class Pace {
 public:
  enum class Wake { Due, Readable, NotYet };

  // The model's time is `start` now, and goes `speed` times as fast as the clock.
  Pace(WallClock& clock, double speed, Int decimals, Time start);

  Time present() const;
  // Waits until `time`, but never long. Input that is there goes first, so that no row of a file is late.
  Wake wait(Time time, int descriptor = -1);

  // The steps of this time begin.
  void note_lag(Time time);
  WallClock::Duration worst_lag() const { return worst_lag_; }

 private:
  long double nanoseconds_until(Time time) const;

  WallClock& clock_;
  long double ticks_per_nanosecond_;
  Time start_;
  WallClock::Duration started_;
  WallClock::Duration worst_lag_{0};
};

}  // namespace devs
