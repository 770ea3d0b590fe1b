// The step loop, and what generated code calls on every transition. This folder is compiled to bitcode, which the
// compiler completes with one model's code, so that the whole loop is optimised as one unit.
#include <algorithm>
#include <utility>

#include "runtime/kernel/schedule.h"

namespace devs {

extern "C" {

// The compiler defines these.
extern const Plan devs_plan;
extern const Handle devs_scanned[max_scan_size];
// Runs `output`, delivers the messages, and makes the internal transition unless a confluent one may replace it.
void devs_model_fire(Run* run, Record* self);
// Runs the handler of a message in the outbox, whose entry starts with the receiver's handle.
void devs_model_handle(Run* run, Record* self, char* message);
// Makes the transition of a component that has a bag, or whose internal transition was put off.
void devs_model_settle(Run* run, Record* self);
// Starts to fetch the records that a component may send to, if they are few.
void devs_model_prefetch(Run* run, Record* self);
// Once that has come: starts to fetch the frame of the process that will go on.
void devs_model_prefetch_process(Run* run, Record* self);
}

namespace {

constexpr const Plan& plan = devs_plan;

// For the sizes of the calendar.
[[gnu::always_inline]] inline const Plan& sized(const Run* run) { return plan.changes != 0 ? run->plan : plan; }

// Whether a list of components jumps about in memory, so that the processor will not fetch their records by itself.
[[gnu::always_inline]] inline bool is_scattered(const Handle* handles, std::size_t count) {
  constexpr std::size_t samples = 16;
  constexpr Handle near = 16;
  if (plan.outgrows_cache == 0 || count < 8 * samples) return false;
  std::size_t jumps = 0;
#pragma clang loop unroll(disable) vectorize(disable)
  for (std::size_t index = 1; index < count; index += count / samples)
    jumps += handles[index] - handles[index - 1] > near ? 1 : 0;
  return jumps > samples / 8;
}

// A list has spare entries at its end.
[[gnu::always_inline]] inline void prefetch_ahead(Run* run, const Handle* next, bool receivers) {
  prefetch_record(run, plan, next[record_lead]);
  if (receivers) devs_model_prefetch(run, run->record(next[receiver_lead]));
}

// In a network that changes, a key may name an element that is gone, or the unused room of a pattern.
[[gnu::always_inline]] inline void prefetch_keys(Run* run, const Plan& sizes, const Key* next) {
  const auto is_there = [](const Record* record) { return plan.changes == 0 || record->due + 1 > 1; };
  prefetch_record(run, plan, handle_in(sizes, next[record_lead]));
  if (Record* record = run->record(handle_in(sizes, next[receiver_lead])); is_there(record))
    devs_model_prefetch(run, record);
  if (Record* record = run->record(handle_in(sizes, next[process_lead])); is_there(record))
    devs_model_prefetch_process(run, record);
}

[[gnu::always_inline]] inline void count_touch(Run* run, Handle handle) {
  if (plan.reviews_steps()) run->touched[run->touched_count++] = handle;
  ++run->transitions;
}

[[gnu::always_inline]] inline void list(Run* run, Record* self, Marks marks) {
  // Without a branch: whether it is listed already is hard to predict.
  const auto old = static_cast<std::uint8_t>(self->marks);
  run->listed[run->listed_count] = run->handle(self);
  run->listed_count += old == 0 ? 1 : 0;
  self->marks = marks == Marks::WithBag ? marks : static_cast<Marks>(old | static_cast<std::uint8_t>(marks));
}

[[gnu::always_inline]] inline void touch(Run* run, Record* self) {
  const auto stamp = static_cast<std::uint32_t>(run->stamp);
  if (!plan.reviews_steps()) {
    run->transitions += self->stamp != stamp ? 1 : 0;
  } else if (self->stamp != stamp) {
    count_touch(run, run->handle(self));
  }
  self->stamp = stamp;
}

[[gnu::always_inline]] inline void pass_time_to(Run* run, Word time) {
  run->instant_start = __builtin_unpredictable(time != run->now) ? run->transitions : run->instant_start;
  run->now = time;
}

// The empty asm keeps this a conditional move: a vector load of keys that were just stored would stall.
[[gnu::always_inline]] inline Word lesser(Word a, Word b) {
  Word least = __builtin_unpredictable(a < b) ? a : b;
  asm("" : "+r"(least));
  return least;
}

// Of the first `count` keys, or of the first `Most` if those are fewer.
template <std::size_t Most>
[[gnu::always_inline]] inline Word least_key(const Word* keys, std::size_t count) {
  if constexpr (Most == 1) {
    return keys[0];
  } else {
    const Word left = least_key<Most / 2>(keys, count);
    return count > Most / 2 ? lesser(left, least_key<Most / 2>(keys + Most / 2, count - Most / 2)) : left;
  }
}

// After the key in this slot has risen.
[[gnu::always_inline]] inline Word rescan(Scan& scan, Word slot) {
  if (plan.scan_size <= Scan::most_ungrouped) return least_key<Scan::most_ungrouped>(scan.keys, plan.scan_size);
  const Word group = slot / Scan::group_size;
  scan.group_bounds[group] = least_key<Scan::group_size>(scan.keys + group * Scan::group_size, Scan::group_size);
  return least_key<Scan::most_groups>(scan.group_bounds, (plan.scan_size + Scan::group_size - 1) / Scan::group_size);
}

// The components of one step. They are in Run::imminent too; the first is here so that it stays in a register.
struct Imminent {
  std::size_t count = 0;
  Handle first = 0;
};

// After a function that does not inline has listed them.
[[gnu::always_inline]] inline Imminent gathered(Run* run, std::size_t count) {
  if (count > 0) pass_time_to(run, run->record(run->imminent[0])->due);
  return {count, run->imminent[0]};
}

// Each of these moves time on to the next step, and lists and stamps its imminent components. There are none if no step
// is due by `limit`.
[[gnu::always_inline]] inline Imminent gather_by_scan(Run* run, Word limit) {
  Scan& scan = run->scan;
  const Word slot_mask = (Word{1} << Scan::slot_bits(plan)) - 1;
  Word key = scan.bound;
  while (key != never && scan.keys[key & slot_mask] != key) [[unlikely]]
    key = rescan(scan, key & slot_mask);
  scan.bound = key;
  if (key == never) [[unlikely]]
    return gathered(run, devs_scan_gather(run, limit));
  if (key >> Scan::slot_bits(plan) > limit) return {};
  pass_time_to(run, key >> Scan::slot_bits(plan));

  // Finding the next key now, and not after the transitions, lets the processor do both at once.
  Imminent imminent{0, devs_scanned[key & slot_mask]};
  const Word last_tied = key | slot_mask;
  do {
    const Word slot = key & slot_mask;
    if (imminent.count == 0 || scan.keys[slot] == key) [[likely]] {
      scan.keys[slot] = never;
      run->record(devs_scanned[slot])->stamp = static_cast<std::uint32_t>(run->stamp);
      run->imminent[imminent.count++] = devs_scanned[slot];
    }
    key = rescan(scan, slot);
  } while (plan.parallel != 0 && __builtin_expect(key <= last_tied, 0));
  scan.bound = key;
  return imminent;
}

[[gnu::always_inline]] inline Imminent gather_from_calendar(Run* run, Word limit) {
  Calendar& calendar = run->calendar;
  for (;;) {
    Key* next = calendar.next;
    if (*next >= calendar.safe_below) [[unlikely]]
      return gathered(run, devs_calendar_gather(run, limit));
    const Plan& sizes = sized(run);
    const Word offset = *next >> sizes.handle_bits;
    const Word due = calendar.page_start + offset;
    if (due > limit) return {};
    const Handle first = handle_in(sizes, *next);
    std::size_t count = 0;
    do {
      if (plan.outgrows_cache != 0) prefetch_keys(run, sizes, next);
      count = add_if_due(run, {due, handle_in(sizes, *next)}, count);
    } while (__builtin_expect(*++next >> sizes.handle_bits == offset, 0));
    const bool alone = next == calendar.next + 1;
    calendar.next = next;
    if (count == 0) [[unlikely]]
      continue;
    pass_time_to(run, due);
    return {count, alone ? first : run->imminent[0]};
  }
}

[[gnu::always_inline]] inline Imminent gather_all_by_calendar(Run* run, Word limit) {
  std::size_t count = 0;
  if (run->due_now_count > 0) {
#pragma clang loop unroll(disable)
    for (const Handle handle : Span<Handle>{run->due_now, std::exchange(run->due_now_count, 0)})
      count = add_if_due(run, {run->now, handle}, count);
    if (count > 1 && plan.orders_senders != 0 && plan.changes == 0) devs_sort_handles(run, run->imminent, count);
  }
  const Imminent imminent = count > 0 ? Imminent{count, run->imminent[0]} : gather_from_calendar(run, limit);
  if (plan.changes == 0 || imminent.count <= 1) return imminent;
  devs_sort_imminent(run, imminent.count);
  return {imminent.count, run->imminent[0]};
}

[[gnu::always_inline]] inline Imminent gather_one_by_calendar(Run* run, Word limit) {
  if (plan.changes != 0 ? run->flux.ties.size + run->flux.window_ties.size == 0
                        : run->ready.empty() && (plan.has_windows == 0 || run->ready_windows.empty())) {
    const Imminent imminent = gather_from_calendar(run, limit);
    if (imminent.count <= 1) return imminent;
    make_gathered_ready(run, plan, imminent.count);
  }
  Handle handle = 0;
  if (plan.has_windows != 0 || plan.has_selectors != 0 || plan.changes != 0) {
    handle = devs_select(run);
  } else {
    handle = run->ready.first();
    run->ready.remove(handle);
  }
  run->record(handle)->stamp = static_cast<std::uint32_t>(run->stamp);
  run->imminent[0] = handle;
  return {1, handle};
}

[[gnu::always_inline]] inline void handle_outbox(Run* run) {
  if (plan.has_outbox == 0) return;
  const char* end = run->outbox_end;
  run->outbox_end = run->outbox;
  for (char* message = run->outbox; message != end; message += plan.message_bytes) {
    if (const std::ptrdiff_t lead = record_lead * plan.message_bytes; plan.outgrows_cache != 0 && end - message > lead)
      prefetch_record(run, plan, *reinterpret_cast<Handle*>(message + lead));
    devs_model_handle(run, run->record(*reinterpret_cast<Handle*>(message)), message);
  }
}

// Returns false if no step is due.
[[gnu::always_inline]] inline bool take_timed_step(Run* run, Word limit, bool fed) {
  const auto [count, first] = fed && plan.parallel == 0         ? Imminent{}
                              : plan.schedule == Schedule::Scan ? gather_by_scan(run, limit)
                              : plan.parallel != 0              ? gather_all_by_calendar(run, limit)
                                                                : gather_one_by_calendar(run, limit);
  if (count == 0 && !fed) return false;

  run->imminent_count = count;
  const bool scattered = plan.parallel != 0 && is_scattered(run->imminent, count);
#pragma clang loop unroll(disable)
  for (Handle index = 0, handle = first; index < count; handle = run->imminent[++index]) {
    if (scattered) prefetch_ahead(run, run->imminent + index, index + receiver_lead < count);
    count_touch(run, handle);
    devs_model_fire(run, run->record(handle));
    if (plan.parallel == 0 || __builtin_expect(index + 1 == count, 1)) break;
  }
  handle_outbox(run);
  if (plan.has_bags != 0) {
    const Span<Handle> listed{run->listed, std::exchange(run->listed_count, 0)};
    for (const Handle handle : listed) {
      Record* self = run->record(handle);
      touch(run, self);
      devs_model_settle(run, self);
      self->marks = Marks::None;
    }
  }
  if (plan.changes != 0 && run->flux.changes.size > 0) {
    devs_change_structure(run);
  } else if (plan.reviews_steps()) {
    devs_review_step(run, run->touched, std::exchange(run->touched_count, 0));
  }
  return true;
}

// The imminent components are the start of the list, and all that they touch join it. Those of the list that end up
// with a finite lifetime are the next step's imminent ones.
[[gnu::always_inline]] inline bool take_lockstep(Run* run, Word limit, bool fed) {
  const std::size_t count = run->armed_count;
  if (!fed) {
    const Word due = run->now + (plan.round != never ? plan.round : run->round);
    if (count == 0 || due > limit) return false;
    pass_time_to(run, due);
  }
  Handle* const listed = run->listed;
  if (count > 1 && plan.orders_senders != 0) devs_sort_handles(run, listed, count);
  const bool scattered = is_scattered(listed, count);
  for (std::size_t index = 0; index < count; ++index) {
    if (scattered) prefetch_ahead(run, listed + index, index + receiver_lead < count);
    devs_model_fire(run, run->record(listed[index]));
  }
  handle_outbox(run);

  const std::size_t touched = run->listed_count;
  Handle* const next = run->imminent;
  std::size_t armed = 0;
  for (std::size_t index = 0; index < touched; ++index) {
    if (scattered) prefetch_ahead(run, listed + index, false);
    const Handle handle = listed[index];
    Record* self = run->record(handle);
    if (plan.has_bags != 0) devs_model_settle(run, self);
    self->marks = self->flag ? Marks::Listed : Marks::None;
    next[armed] = handle;
    armed += self->flag ? 1 : 0;
  }
  run->transitions += touched;
  run->imminent = listed;
  run->imminent_count = count;
  run->listed = next;
  run->listed_count = run->armed_count = armed;
  if (plan.reviews_steps()) devs_review_step(run, listed, touched);
  return true;
}

[[gnu::always_inline]] inline void reschedule_on_calendar(Run* run, Record* self, Word due) {
  const Word old = self->due;
  const Handle handle = run->handle(self);
  const bool cancels = old + 1 > run->now + 1;  // `never` wraps round
  if (cancels && due == old) return;
  self->due = due;
  if (plan.parallel == 0 && plan.changes != 0) {
    if (self->place != 0) devs_leave_ties(run, handle);
  } else if (plan.parallel == 0) {
    if (!run->ready.empty() && old == run->now) make_unready(run, plan, handle);
    if (plan.has_windows != 0 && old == run->now) run->ready_windows.remove(handle);
  }
  if (cancels && ++run->calendar.stale > run->calendar.tolerance) [[unlikely]]
    run->calendar.safe_below = 0;
  if (due == never) return;
  if (due != run->now) return add_to_calendar(run, sized(run), {due, handle});
  if (plan.parallel == 0) return make_ready(run, plan, handle);
  if (run->due_now_count == run->due_now_capacity) [[unlikely]]
    devs_thin_due_now(run);
  run->due_now[run->due_now_count++] = handle;
}

}  // namespace

extern "C" {

bool devs_take_steps(Run* run, Word limit, bool fed) {
  fed = fed && plan.has_inputs != 0;
  do {
    if (!(plan.schedule == Schedule::Lockstep ? take_lockstep(run, limit, fed) : take_timed_step(run, limit, fed)))
      return false;
    ++run->steps;
    ++run->stamp;
  } while (run->transitions < run->alarm);
  return true;
}

// Gives a component the lifetime that its `ta` returned. `slot` is its place in the scan.
[[gnu::always_inline]] void devs_restart(DEVS_AT, Time lifetime, Word slot) {
  if (lifetime < 0) devs_fail(run, self, site, Fault::NegativeLifetime, lifetime, 0);
  if (plan.schedule == Schedule::Lockstep) {
    self->flag = lifetime != time_inf;
    if (plan.round == never) run->round = self->flag ? lifetime : run->round;
    return;
  }
  const Word due = lifetime == time_inf ? never : run->now + lifetime;
  if (plan.schedule == Schedule::Calendar) return reschedule_on_calendar(run, self, due);
  self->due = due;
  run->scan.set(plan, slot, due);
}

// Called before and after a component's first restart.
void devs_begin_life(Record* self) {
  if (plan.schedule != Schedule::Lockstep) self->due = never;
}

void devs_began_life(Run* run, Record* self) {
  if (plan.schedule != Schedule::Lockstep) return;
  self->marks = self->flag ? Marks::Listed : Marks::None;
  run->listed[run->listed_count] = run->handle(self);
  run->armed_count = run->listed_count += self->flag ? 1 : 0;
}

// By way of handles, so that the receiver's need not be worked out from its address.
Record* devs_neighbour(Run* run, Record* self, Handle distance) { return run->record(run->handle(self) + distance); }

// A handler is about to run.
void devs_touch(Run* run, Record* self) {
  if (plan.schedule == Schedule::Lockstep) return list(run, self, Marks::Listed);
  touch(run, self);
}

// A message has gone into its bag.
void devs_list_bag(Run* run, Record* self) { list(run, self, Marks::WithBag); }

// Its internal transition waits until its bag is complete.
void devs_defer(Run* run, Record* self) { list(run, self, Marks::Listed); }

bool devs_has_bag(Record* self) { return self->marks == Marks::WithBag; }

// Room in the outbox for a message to `receiver`.
char* devs_post(Run* run, Record* receiver) {
  if (run->outbox_end == run->outbox_limit) [[unlikely]]
    devs_grow_outbox(run);
  char* message = run->outbox_end;
  run->outbox_end += plan.message_bytes;
  *reinterpret_cast<Handle*>(message) = run->handle(receiver);
  return message;
}

void devs_stop(Run* run) {
  run->status = Status::Stopped;
  run->alarm = 0;
}
}

}  // namespace devs
