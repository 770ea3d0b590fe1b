#include "runtime/kernel/schedule.h"

#include <algorithm>
#include <utility>

#include "runtime/kernel/arena.h"
#include "runtime/kernel/hierarchy.h"
#include "runtime/kernel/ties.h"

namespace devs {
namespace {

constexpr std::size_t sorted_by_comparison = 24;

Word next_due_in_scan(const Run* run, Handle& first) {
  Word due = never;
  for (const Handle handle : Span<Handle>{run->model->scanned, run->model->plan.scan_size}) {
    if (run->record(handle)->due >= due) continue;
    due = run->record(handle)->due;
    first = handle;
  }
  return due;
}

void make_lists(Run* run) {
  const std::size_t capacity = most_atomics(run) + spare_handles;
  run->imminent = zeroed<Handle>(run, 3 * capacity);
  run->listed = run->imminent + capacity;
  run->touched = run->listed + capacity;
  if (run->plan.schedule != Schedule::Calendar) return;
  run->due_now_capacity = 2 * capacity;
  run->due_now = zeroed<Handle>(run, run->due_now_capacity);
}

}  // namespace

Word most_atomics(const Run* run) {
  const CompiledModel& model = *run->model;
  if (model.plan.changes == 0) return model.info.atomic_count;
  return model.instance_count + (run->flux.arena_room - fixed_bytes(model)) / model.bytes_for_each_atomic;
}

void make_schedule(Run* run) {
  const Plan& plan = run->plan;
  make_lists(run);
  run->round = plan.round;
  run->scan.clear();
  if (plan.schedule == Schedule::Scan) return;
  // A network that changes leaves these sets empty.
  const std::size_t handles = plan.changes != 0 ? 1 : run->model->arena_bytes / sizeof(Word) + 1;
  run->ready.place(zeroed<Word>(run, ReadySet::words_needed(handles)), handles);
  if (plan.has_windows != 0) run->ready_windows.place(zeroed<Word>(run, ReadySet::words_needed(handles)), handles);
  if (plan.tally_size != 0) run->tallies = zeroed<std::uint32_t>(run, plan.tally_size);
  if (plan.schedule == Schedule::Calendar) make_calendar(run);
}

void grow_schedule(Run* run) {
  Handle* const imminent = run->imminent;
  run->heap.release(std::exchange(run->due_now, nullptr), 0);
  run->due_now_count = 0;
  make_lists(run);
  std::copy_n(imminent, run->imminent_count, run->imminent);
  run->heap.release(imminent, 0);
  make_calendar(run);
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
  for (const Bytes* ties : {&run->flux.ties, &run->flux.window_ties}) {
    if (ties->size > 0) first = first_tied(*ties);
  }
  if (first != no_handle) return run->now;
  for (const Handle handle : Span<Handle>{run->due_now, run->due_now_count}) {
    first = handle;
    if (run->record(handle)->due == run->now) return run->now;
  }
  const Calendar::Event event = peek_calendar(run);
  first = event.handle;
  return event.due;
}

void gather_ready(Run* run) { make_gathered_ready(run, run->model->plan, devs_calendar_gather(run, run->now)); }

void rebuild_schedule(Run* run) {
  const Plan& plan = run->model->plan;
  if (plan.schedule == Schedule::Calendar) return fill_calendar(run);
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
    run->scan.set(plan, devs_scan_slot(run, component.record), due);
  });
}

void devs_thin_due_now(Run* run) {
  Handle* const end = run->due_now + run->due_now_count;
  std::sort(run->due_now, end);
  run->due_now_count = std::unique(run->due_now, end) - run->due_now;
}

std::size_t devs_scan_gather(Run* run, Word limit) {
  Handle first = 0;
  const Word due = next_due_in_scan(run, first);
  std::size_t count = 0;
  for (const Handle handle : Span<Handle>{run->model->scanned, run->model->plan.scan_size}) {
    if (due > limit || run->record(handle)->due != due) continue;
    run->record(handle)->stamp = static_cast<std::uint32_t>(run->stamp);
    run->imminent[count++] = handle;
    if (run->model->plan.parallel == 0) break;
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
  if (run->plan.changes != 0 || !run->ready.empty()) return std::sort(handles, handles + count);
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
