// The schedules, as the step loop and the rest of the kernel both need them.
#pragma once

#include "runtime/kernel/services.h"

namespace devs {

// A scan key is a due time above a slot, so that one minimum finds both. Later times share one key with `never`.
inline constexpr unsigned scan_slot_bits = 4;
inline constexpr Word scan_horizon = never >> scan_slot_bits;

inline Word scan_key(Word due, Word slot) { return due < scan_horizon ? due << scan_slot_bits | slot : never; }

// Classic DEVS on a wheel.
inline void make_ready(Run* run, const Plan& plan, Handle handle) {
  (plan.has_windows != 0 && run->record(handle)->flag ? run->ready_windows : run->ready).insert(handle);
}

// Makes the gathered ones ready. Only one of them will go in this step, so none counts as touched yet.
inline void make_gathered_ready(Run* run, const Plan& plan, std::size_t count) {
  for (const Handle handle : Span<Handle>{run->imminent, count}) {
    run->record(handle)->stamp = 0;
    make_ready(run, plan, handle);
  }
}

// Adds a component whose event has come out of the wheel to Run::imminent, and touches it, unless the event is stale or
// its twin came first.
inline std::size_t add_if_due(Run* run, Handle handle, std::size_t count) {
  Record* record = run->record(handle);
  const auto stamp = static_cast<std::uint32_t>(run->stamp);
  if (record->due != run->wheel.cursor || record->stamp == stamp) return count;
  record->stamp = stamp;
  run->imminent[count] = handle;
  return count + 1;
}

// Takes the earliest events out of the wheel, if they are due by `limit`, and returns how many there are.
[[gnu::always_inline]] inline std::size_t gather_from_wheel(Run* run, Word limit) {
  Wheel& wheel = run->wheel;
  for (;;) {
    const unsigned index = wheel.first_bucket();
    if (index == Wheel::bucket_count) [[unlikely]] {
      wheel.cursor = run->now;  // stale events may have drawn it on
      return 0;
    }
    const Wheel::Bucket bucket = wheel.buckets[index];
    if (bucket.due > limit) return 0;
    wheel.vacate(index);
    wheel.cursor = bucket.due;
    std::size_t count = add_if_due(run, bucket.handle, 0);
    if (bucket.end != nullptr) count = devs_wheel_spread(run, bucket.end, bucket.chunks, count);
    if (count > 0) [[likely]]
      return count;
  }
}

// Sets up the lists and the empty schedule.
void make_schedule(Run* run);

// When the next internal event is due, or `never`; `first` is then one of those that are due. Moves nothing on.
Word next_due(Run* run, Handle& first);

// Classic DEVS on a wheel: makes all that are due now ready, so that none waits behind those that an input readies.
void gather_ready(Run* run);

// Fills an empty schedule from the records.
void rebuild_schedule(Run* run);

}  // namespace devs
