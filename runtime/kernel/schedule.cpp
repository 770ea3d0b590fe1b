#include "runtime/kernel/schedule.h"

#include <algorithm>

#include "runtime/kernel/hierarchy.h"

namespace devs {
namespace {

// The records of an opened bucket this small are needed soon, and fit in the cache until then.
constexpr std::uint32_t prefetched_chunks = 32;
constexpr std::size_t sorted_by_comparison = 24;

template <class T>
T* zeroed(Run* run, std::size_t count) {
  void* memory = run->heap.allocate_zeroed(count * sizeof(T), false);
  if (memory == nullptr) At{run}.fail(Fault::OutOfMemory);
  return static_cast<T*>(memory);
}

// Visits the events of a bucket's chunks, and frees each chunk once it is read.
template <class Visit>
[[gnu::always_inline]] inline void consume_chunks(Wheel& wheel, Wheel::Event* end, const Visit& visit) {
  while (end != nullptr) {
    Wheel::Chunk* chunk = Wheel::chunk_ending_at(end);
    if (chunk->earlier != nullptr) {
      for (std::size_t line = 1; line < sizeof(Wheel::Chunk); line += 64)
        __builtin_prefetch(reinterpret_cast<char*>(chunk->earlier) - line);
    }
    for (const Wheel::Event* event = chunk->events; event != end; ++event) visit(*event);
    end = chunk->earlier;
    chunk->earlier = reinterpret_cast<Wheel::Event*>(wheel.free_chunks);
    wheel.free_chunks = chunk;
  }
}

// Drops the stale events of one bucket. One whose twin has been kept is stale too.
void purge_bucket(Run* run, unsigned index) {
  Wheel& wheel = run->wheel;
  const Wheel::Bucket old = wheel.buckets[index];
  wheel.vacate(index);
  // While the bucket is rebuilt, those that are kept look passive.
  const auto keep_if_due = [&](Wheel::Event event) {
    Record* record = run->record(event.handle);
    if (record->due != event.due) return;
    record->due = never;
    wheel.insert(run, event);
  };
  keep_if_due({old.due, old.handle});
  consume_chunks(wheel, old.end, keep_if_due);
  if ((wheel.occupied[index / 64] >> index % 64 & 1) == 0) return;
  const Wheel::Bucket& kept = wheel.buckets[index];
  run->record(kept.handle)->due = kept.due;
  for (Wheel::Event* end = kept.end; end != nullptr; end = Wheel::chunk_ending_at(end)->earlier) {
    for (const Wheel::Event* event = Wheel::chunk_ending_at(end)->events; event != end; ++event)
      run->record(event->handle)->due = event->due;
  }
}

Word next_due_in_scan(const Run* run, Handle& first) {
  Word due = never;
  for (const Handle handle : Span<Handle>{run->model->scanned, run->model->plan.scan_size}) {
    if (run->record(handle)->due >= due) continue;
    due = run->record(handle)->due;
    first = handle;
  }
  return due;
}

}  // namespace

void make_schedule(Run* run) {
  const Plan& plan = run->model->plan;
  const std::size_t capacity = run->model->info.atomic_count + spare_handles;
  run->imminent = zeroed<Handle>(run, 3 * capacity);
  run->listed = run->imminent + capacity;
  run->touched = run->listed + capacity;
  run->round = plan.round;
  std::ranges::fill(run->scan_keys, never);
  if (plan.schedule == Schedule::Scan) return;
  const std::size_t handles = run->model->arena_bytes / sizeof(Word) + 1;
  run->ready.place(zeroed<Word>(run, ReadySet::words_needed(handles)), handles);
  if (plan.has_windows != 0) run->ready_windows.place(zeroed<Word>(run, ReadySet::words_needed(handles)), handles);
  if (plan.schedule == Schedule::Wheel)
    run->wheel.buckets = static_cast<Wheel::Bucket*>(allocate({run}, Wheel::bucket_count * sizeof(Wheel::Bucket)));
}

Word next_due(Run* run, Handle& first) {
  const Plan& plan = run->model->plan;
  if (plan.schedule == Schedule::Scan) return next_due_in_scan(run, first);
  if (plan.schedule == Schedule::Lockstep) {
    if (run->armed_count == 0) return never;
    first = *std::min_element(run->listed, run->listed + run->armed_count);
    return run->now + run->round;
  }
  first = plan.has_windows != 0 && !run->ready_windows.empty() ? run->ready_windows.first() : run->ready.next(0);
  if (first != no_handle) return run->now;
  for (unsigned index = 0; (index = run->wheel.first_bucket()) != Wheel::bucket_count; purge_bucket(run, index)) {
    const Wheel::Bucket& bucket = run->wheel.buckets[index];
    first = bucket.handle;
    if (run->record(first)->due == bucket.due) return bucket.due;
  }
  return never;
}

void gather_ready(Run* run) { make_gathered_ready(run, run->model->plan, gather_from_wheel(run, run->now)); }

void rebuild_schedule(Run* run) {
  const Plan& plan = run->model->plan;
  run->wheel.cursor = run->now;
  for_each_component(run, root_of(run), nullptr, [&](Component component) {
    if (component.type->atomic == 0) return;
    const Handle handle = run->handle(component.record);
    if (plan.schedule == Schedule::Lockstep) {
      if (component.record->flag) run->listed[run->armed_count++] = handle;
      run->listed_count = run->armed_count;
      return;
    }
    const Word due = component.record->due;
    if (due == never) return;
    if (plan.schedule == Schedule::Scan) {
      const std::uint32_t slot = devs_scan_slot(run, component.record);
      run->scan_keys[slot] = scan_key(due, slot);
    } else if (plan.parallel == 0 && due == run->now) {
      make_ready(run, plan, handle);
    } else {
      run->wheel.insert(run, {due, handle});
    }
  });
}

Wheel::Event* devs_wheel_extend(Run* run, Wheel::Bucket* bucket) {
  Wheel& wheel = run->wheel;
  if (wheel.free_chunks == nullptr) [[unlikely]] {
    const std::size_t count = std::clamp<std::size_t>(wheel.chunks_made / 4, 8, 4000);
    void* memory = run->heap.allocate_zeroed((count + 1) * sizeof(Wheel::Chunk), true);
    if (memory == nullptr) At{run}.fail(Fault::OutOfMemory);
    auto* chunks = reinterpret_cast<Wheel::Chunk*>(align_up(reinterpret_cast<Word>(memory), sizeof(Wheel::Chunk)));
    for (std::size_t index = 1; index < count; ++index)
      chunks[index - 1].earlier = reinterpret_cast<Wheel::Event*>(chunks + index);
    wheel.free_chunks = chunks;
    wheel.chunks_made += count;
  }
  Wheel::Chunk* chunk = wheel.free_chunks;
  wheel.free_chunks = reinterpret_cast<Wheel::Chunk*>(chunk->earlier);
  chunk->earlier = bucket->end;
  ++bucket->chunks;
  return chunk->events;
}

std::size_t devs_wheel_spread(Run* run, Wheel::Event* end, std::uint32_t chunks, std::size_t count) {
  Wheel& wheel = run->wheel;
  const Word now = wheel.cursor;
  const char* arena = run->arena;
  consume_chunks(wheel, end, [&](Wheel::Event event) {
    if (event.due == now) {
      count = add_if_due(run, event.handle, count);
      return;
    }
    if (chunks <= prefetched_chunks) {
      const char* record = arena + Word{event.handle} * sizeof(Word);
      __builtin_prefetch(record);
      __builtin_prefetch(record + 40);
    }
    wheel.insert(run, event);
  });
  return count;
}

void devs_wheel_purge(Run* run) {
  for (unsigned word = 0; word < Wheel::bucket_count / 64; ++word) {
    for (Word bits = run->wheel.occupied[word]; bits != 0; bits &= bits - 1)
      purge_bucket(run, word * 64 + std::countr_zero(bits));
  }
  run->wheel.stale = 0;
}

std::size_t devs_scan_gather(Run* run, Word limit) {
  Handle first = 0;
  const Word due = next_due_in_scan(run, first);
  std::size_t count = 0;
  for (const Handle handle : Span<Handle>{run->model->scanned, run->model->plan.scan_size}) {
    if (due <= limit && run->record(handle)->due == due) run->imminent[count++] = handle;
  }
  return count;
}

std::uint32_t devs_scan_slot(Run* run, Record* self) {
  const Handle* scanned = run->model->scanned;
  return std::find(scanned, scanned + run->model->plan.scan_size, run->handle(self)) - scanned;
}

void devs_sort_handles(Run* run, Handle* handles, std::size_t count) {
  if (count <= sorted_by_comparison) return std::sort(handles, handles + count);
  if (std::is_sorted(handles, handles + count)) return;
  for (const Handle handle : Span<Handle>{handles, count}) run->ready.insert(handle);
  run->ready.drain(handles);
}

void devs_grow_outbox(Run* run) {
  const std::size_t used = run->outbox_end - run->outbox;
  const std::size_t capacity = std::max<std::size_t>(2 * used, 16 * run->model->plan.message_bytes);
  auto* grown = static_cast<char*>(allocate({run}, capacity));
  run->outbox_end = std::copy_n(run->outbox, used, grown);
  run->heap.release(run->outbox, 0);
  run->outbox = grown;
  run->outbox_limit = grown + capacity;
}

}  // namespace devs
