// The schedules, as the step loop and the rest of the kernel both need them.
#pragma once

#include "runtime/kernel/services.h"

namespace devs {

// Classic DEVS on a calendar.
inline void make_ready(Run* run, const Plan& plan, Handle handle) {
  if (plan.changes != 0) return devs_enter_ties(run, handle);
  if (plan.has_windows != 0 && run->record(handle)->flag) return run->ready_windows.insert(handle);
  if (plan.tally_size != 0 && !run->ready.contains(handle)) devs_count_ready(run, handle, 1);
  run->ready.insert(handle);
}

inline void make_unready(Run* run, const Plan& plan, Handle handle) {
  if (plan.tally_size != 0 && run->ready.contains(handle)) devs_count_ready(run, handle, -1);
  run->ready.remove(handle);
}

// Makes the gathered ones ready. Only one of them will go in this step, so none counts as touched yet.
inline void make_gathered_ready(Run* run, const Plan& plan, std::size_t count) {
  for (const Handle handle : Span<Handle>{run->imminent, count}) {
    run->record(handle)->stamp = 0;
    make_ready(run, plan, handle);
  }
}

// Adds a component whose event has come to Run::imminent, and touches it, unless the event is stale or its twin came
// first.
inline std::size_t add_if_due(Run* run, Calendar::Event event, std::size_t count) {
  Record* record = run->record(event.handle);
  const auto stamp = static_cast<std::uint32_t>(run->stamp);
  if (record->due != event.due || record->stamp == stamp) [[unlikely]] {
    run->calendar.stale -= run->calendar.stale > 0 ? 1 : 0;
    return count;
  }
  record->stamp = stamp;
  run->imminent[count] = event.handle;
  return count + 1;
}

[[gnu::always_inline]] inline void add_to_calendar(Run* run, const Plan& plan, Calendar::Event event) {
  Calendar& calendar = run->calendar;
  const Word page = event.due >> calendar.page_bits;
  if (page - calendar.next_page >= plan.ring_pages) [[unlikely]]
    return devs_calendar_add(run, event.due, event.handle);
  const Key key = (event.due - (page << calendar.page_bits)) << plan.handle_bits | event.handle;
  Key*& page_end = calendar.page_ends[page & (plan.ring_pages - 1)];
  Key* end = page_end;
  if (reinterpret_cast<Word>(end) % sizeof(Calendar::Chunk) == 0) [[unlikely]]
    end = devs_calendar_extend(run, end);
  page_end = end + 1;
  *end = key;
}

// How far ahead in a list of components a record is fetched, and how far ahead its receivers are.
inline constexpr std::size_t record_lead = 16;
inline constexpr std::size_t receiver_lead = 6;
inline constexpr std::size_t process_lead = 2;  // and the frame of the process that will go on
static_assert(record_lead < spare_handles && record_lead < Calendar::padding);

[[gnu::always_inline]] inline void prefetch_record(Run* run, const Plan& plan, Handle handle) {
  __builtin_prefetch(run->record(handle));
  if (plan.prefetched_lines == 2) return __builtin_prefetch(reinterpret_cast<char*>(run->record(handle)) + 32);
  for (Word line = 1; line < plan.prefetched_lines; ++line)
    __builtin_prefetch(reinterpret_cast<char*>(run->record(handle)) + 64 * line);
}

template <class T>
T* zeroed(Run* run, std::size_t count) {
  void* memory = run->heap.allocate_zeroed(count * sizeof(T), false);
  if (memory == nullptr) At{run}.fail(Fault::OutOfMemory);
  return static_cast<T*>(memory);
}

// Sets up the lists and the empty schedule.
void make_schedule(Run* run);
// Likewise once the arena has grown, but what is imminent or tied stays so.
void grow_schedule(Run* run);
// That the arena has room for.
Word most_atomics(const Run* run);

// When the next internal event is due, or `never`; `first` is then one of those that are due. Moves nothing on.
Word next_due(Run* run, Handle& first);

// Classic DEVS on a calendar: makes all that are due now ready, so that none waits behind those that an input readies.
void gather_ready(Run* run);

// Fills an empty schedule from the records.
void rebuild_schedule(Run* run);

}  // namespace devs
