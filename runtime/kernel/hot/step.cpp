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
}

namespace {

constexpr const Plan& plan = devs_plan;

// When this many events are stale, beyond one for each component, they are swept out.
constexpr Word tolerated_stale = 1024;

// How far ahead in a list a record is fetched, and how far ahead its receivers are.
constexpr std::size_t record_lead = spare_handles - 1;
constexpr std::size_t receiver_lead = 8;

// A list has spare entries at its end.
[[gnu::always_inline]] inline void prefetch_ahead(Run* run, const Handle* next, bool receivers) {
  if (plan.outgrows_cache == 0) return;
  __builtin_prefetch(run->record(next[record_lead]));
  if (receivers) devs_model_prefetch(run, run->record(next[receiver_lead]));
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

template <std::size_t First, std::size_t Count>
[[gnu::always_inline]] inline Word least_key(const Run* run) {
  if constexpr (Count == 1) {
    return run->scan_keys[First];
  } else {
    const Word left = least_key<First, Count / 2>(run);
    return plan.scan_size > First + Count / 2 ? lesser(left, least_key<First + Count / 2, Count / 2>(run)) : left;
  }
}

template <std::size_t... Slot>
[[gnu::always_inline]] inline Word keys_up_to(const Run* run, Word bound, std::index_sequence<Slot...>) {
  Word count = 0;
  const auto add = [&](std::size_t slot) {
    if (slot >= plan.scan_size) return;
    count += run->scan_keys[slot] <= bound ? 1 : 0;
    asm("" : "+r"(count));
  };
  (add(Slot), ...);
  return count;
}

// Each of these moves time on to the next step, lists its imminent components, stamps them, and returns their number;
// or returns 0 if no step is due by `limit`.
[[gnu::always_inline]] inline std::size_t gather_by_scan(Run* run, Word limit) {
  const Word key = least_key<0, max_scan_size>(run);
  const auto stamp = static_cast<std::uint32_t>(run->stamp);
  const bool tied =
      plan.parallel != 0 && keys_up_to(run, key | (max_scan_size - 1), std::make_index_sequence<max_scan_size>()) > 1;
  if (key == never || tied) [[unlikely]] {
    const std::size_t count = std::min(devs_scan_gather(run, limit), plan.parallel != 0 ? max_scan_size : 1);
    if (count > 0) pass_time_to(run, run->record(run->imminent[0])->due);
#pragma clang loop unroll(disable) vectorize(disable)
    for (const Handle handle : Span<Handle>{run->imminent, count}) run->record(handle)->stamp = stamp;
    return count;
  }
  if (key >> scan_slot_bits > limit) return 0;
  pass_time_to(run, key >> scan_slot_bits);
  const Handle handle = devs_scanned[key % max_scan_size];
  run->record(handle)->stamp = stamp;
  run->imminent[0] = handle;
  return 1;
}

[[gnu::always_inline]] inline std::size_t gather_all_by_wheel(Run* run, Word limit) {
  const std::size_t count = gather_from_wheel(run, limit);
  if (count > 0) pass_time_to(run, run->wheel.cursor);
  if (count > 1 && plan.orders_senders != 0) devs_sort_handles(run, run->imminent, count);
  return count;
}

[[gnu::always_inline]] inline std::size_t gather_one_by_wheel(Run* run, Word limit) {
  if (run->ready.empty() && (plan.has_windows == 0 || run->ready_windows.empty())) {
    const std::size_t count = gather_from_wheel(run, limit);
    if (count > 0) pass_time_to(run, run->wheel.cursor);
    if (count <= 1) return count;
    make_gathered_ready(run, plan, count);
  }
  Handle handle = 0;
  if (plan.has_windows != 0 || plan.has_selectors != 0) {
    handle = devs_select(run);
  } else {
    handle = run->ready.first();
    run->ready.remove(handle);
  }
  run->record(handle)->stamp = static_cast<std::uint32_t>(run->stamp);
  run->imminent[0] = handle;
  return 1;
}

// Its own record was fetched when its bucket was opened.
[[gnu::always_inline]] inline void prefetch_next_event(Run* run) {
  const unsigned index = run->wheel.first_bucket();
  if (index != Wheel::bucket_count) devs_model_prefetch(run, run->record(run->wheel.buckets[index].handle));
}

[[gnu::always_inline]] inline void handle_outbox(Run* run) {
  if (plan.has_outbox == 0) return;
  const char* end = run->outbox_end;
  run->outbox_end = run->outbox;
  for (char* message = run->outbox; message != end; message += plan.message_bytes) {
    devs_model_handle(run, run->record(*reinterpret_cast<Handle*>(message)), message);
  }
}

// Returns false if no step is due.
[[gnu::always_inline]] inline bool take_timed_step(Run* run, Word limit, bool fed) {
  const std::size_t count = fed && plan.parallel == 0         ? 0
                            : plan.schedule == Schedule::Scan ? gather_by_scan(run, limit)
                            : plan.parallel != 0              ? gather_all_by_wheel(run, limit)
                                                              : gather_one_by_wheel(run, limit);
  if (count == 0 && !fed) return false;
  if (plan.schedule == Schedule::Wheel && plan.outgrows_cache != 0) prefetch_next_event(run);
  run->imminent_count = count;
#pragma clang loop unroll(disable)
  for (std::size_t index = 0; index < count; ++index) {
    const Handle handle = run->imminent[index];
    count_touch(run, handle);
    devs_model_fire(run, run->record(handle));
    if (plan.parallel == 0) break;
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
  if (plan.reviews_steps()) devs_review_step(run, run->touched, std::exchange(run->touched_count, 0));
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
  for (std::size_t index = 0; index < count; ++index) {
    prefetch_ahead(run, listed + index, index + receiver_lead < count);
    devs_model_fire(run, run->record(listed[index]));
  }
  handle_outbox(run);

  const std::size_t touched = run->listed_count;
  Handle* const next = run->imminent;
  std::size_t armed = 0;
  for (std::size_t index = 0; index < touched; ++index) {
    prefetch_ahead(run, listed + index, false);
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

[[gnu::always_inline]] inline void reschedule_on_wheel(Run* run, Record* self, Word due) {
  const Word old = self->due;
  const Handle handle = run->handle(self);
  const bool cancels = old + 1 > run->now + 1;  // `never` wraps round
  if (cancels && due == old) return;
  self->due = due;
  if (plan.parallel == 0) {
    if (!run->ready.empty() && old == run->now) run->ready.remove(handle);
    if (plan.has_windows != 0 && old == run->now) run->ready_windows.remove(handle);
  }
  if (plan.parallel == 0 && due == run->now) {
    make_ready(run, plan, handle);
  } else if (due != never) {
    run->wheel.insert(run, {due, handle});
  }
  if (cancels && ++run->wheel.stale > run->model->info.atomic_count + tolerated_stale) [[unlikely]] {
    devs_wheel_purge(run);
  }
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
void devs_restart(DEVS_AT, Time lifetime, Word slot) {
  if (lifetime < 0) devs_fail(run, self, site, Fault::NegativeLifetime, lifetime, 0);
  if (plan.schedule == Schedule::Lockstep) {
    self->flag = lifetime != time_inf;
    if (plan.round == never) run->round = self->flag ? lifetime : run->round;
    return;
  }
  const Word due = lifetime == time_inf ? never : run->now + lifetime;
  if (plan.schedule == Schedule::Wheel) return reschedule_on_wheel(run, self, due);
  self->due = due;
  run->scan_keys[slot] = scan_key(due, slot);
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
