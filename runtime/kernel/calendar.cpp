// A calendar queue, after R. Brown, "Calendar queues: a fast O(1) priority queue implementation for the simulation
// event set problem", CACM 31(10), 1988. A page is Brown's day. But a page stays unsorted until it is opened, a slot of
// the ring holds one page and not that day of every year, and what is too far off for the ring goes to a heap.
//
// Invariant: once it is filled, a record that waits for a later time has an event in one of three places.
// - The ring: page p is in slot p % ring_pages, and next_page <= p < next_page + ring_pages.
// - The open page, number next_page - 1: its keys rise from `next`, and so give ties in the order of their handles.
// - The heap, which may hold any time, even one before the open page, since `peek` opens pages early.
// So the first event is the earlier of the first key and the top of the heap, and the ring matters only when the open
// page is used up. A key below `safe_below` is known to be first, which is all that the step loop tests.
//
// The width of a page affects speed alone. It is changed by refilling, which also drops the stale events. That visits
// every component, so it waits until stale events or wasted work have cost as much.
#include <algorithm>
#include <utility>

#include "runtime/kernel/hierarchy.h"
#include "runtime/kernel/schedule.h"
#include "runtime/kernel/sort_keys.h"

namespace devs {
namespace {

using Chunk = Calendar::Chunk;
using Event = Calendar::Event;

constexpr int page_load_bits = 6;  // a page should hold 64 to 128 events
constexpr Word least_tolerance = 256;

// What counts as much as one event, of load or of waste.
constexpr Word moves_an_event = 4;
constexpr Word empty_pages_an_event = 16;

constexpr auto is_later = [](const Event& a, const Event& b) { return a.due > b.due; };

Chunk* chunk_ending_at(Key* end) {
  return reinterpret_cast<Chunk*>((reinterpret_cast<Word>(end) - 1) & ~Word{sizeof(Chunk) - 1});
}

template <class Visit>
void for_each_event(Run* run, const Visit& visit) {
  for_each_record(run, root_of(run), [&](Component component) {
    if (component.type->atomic != 0 && component.record->due != never)
      visit(Event{component.record->due, run->handle(component.record)});
  });
}

// The parts of the calendar that run less than once an event.
class Keeper {
 public:
  explicit Keeper(Run* run) : run_(run), plan_(run->plan), calendar_(run->calendar) {}

  void make() {
    calendar_.page_ends = zeroed<Key*>(run_, plan_.ring_pages);
    calendar_.tolerance = 2 * std::max(run_->model->instance_count, most_atomics(run_)) + least_tolerance;
    calendar_.next_page = Word{1} << 63;  // past every first lifetime
    calendar_.page_bits = 0;
    calendar_.filled = false;
    reserve_open_page(0);
  }

  void empty_ring() {
    for (Word page = 0; page < plan_.ring_pages; ++page) {
      for (Key* end = std::exchange(calendar_.page_ends[page], nullptr); end != nullptr;) end = free_chunk(end);
    }
  }

  // Half of the events come within the median lifetime, which gives a first guess at their rate.
  int guess_page_bits() const {
    Word by_width[65] = {};
    Word count = 0;
    for_each_event(run_, [&](Event event) {
      if (event.due == run_->now) return;
      ++by_width[std::bit_width(event.due - run_->now)];
      ++count;
    });
    int median = 0;
    for (Word seen = 0; 2 * (seen += by_width[median]) < count;) ++median;
    return page_bits_for(median, count);
  }

  void fill(int page_bits) {
    empty_ring();
    calendar_.heap_size = calendar_.stale = run_->due_now_count = 0;
    calendar_.page_bits = page_bits;
    calendar_.filled = true;
    turn_to(run_->now >> page_bits);
    for_each_event(run_, [&](Event event) { add_to_calendar(run_, plan_, event); });
    begin_period();
  }

  // An event near the front of the open page is slipped in there. Any other goes to the heap.
  void add_outside_ring(Event event) {
    if (!calendar_.filled) return;
    if (++calendar_.waste > calendar_.tolerance) calendar_.safe_below = 0;
    if ((event.due >> calendar_.page_bits) + 1 == calendar_.next_page) {
      const Key key = (event.due - calendar_.page_start) << plan_.handle_bits | event.handle;
      if (calendar_.next != calendar_.open_page && key < calendar_.next[Calendar::padding - 1]) return slip_in(key);
    }
    add_to_heap(event);
  }

  Key* extend(Key* end) {
    if (calendar_.free_chunks == nullptr) [[unlikely]]
      make_chunks();
    Chunk* chunk = calendar_.free_chunks;
    calendar_.free_chunks = reinterpret_cast<Chunk*>(chunk->earlier);
    chunk->earlier = end;
    ++calendar_.chunks_in_ring;
    return chunk->keys;
  }

  // Takes all the events of the first time that has a live one, if it is not after `limit`, and lists their components
  // in Run::imminent in rising order. The caller must then move Run::now to that time.
  std::size_t gather(Word limit) {
    review();
    std::size_t count = 0;
    for (Word due = 0; count == 0 && (due = first_event(limit).due) <= limit;) {
      for (; first_in_page().due == due; ++calendar_.next) {
        if (plan_.outgrows_cache != 0) prefetch_record(run_, plan_, handle_in(plan_, calendar_.next[record_lead]));
        count = add_if_due(run_, first_in_page(), count);
      }
      if (first_in_heap().due != due) continue;
      while (first_in_heap().due == due) count = add_if_due(run_, pop_heap(), count);
      devs_sort_handles(run_, run_->imminent, count);
      if (due >> calendar_.page_bits > calendar_.next_page) turn_to(due >> calendar_.page_bits);
    }
    mark_safe_keys();
    return count;
  }

  Event peek() {
    Event event = first_event(never);
    for (; event.due != never && run_->record(event.handle)->due != event.due; event = first_event(never)) {
      if (event.due == first_in_page().due) {
        ++calendar_.next;
      } else {
        pop_heap();
      }
    }
    mark_safe_keys();
    return event;
  }

 private:
  // For this many events in a span of 2^time_bits ticks. A key keeps its top bit clear, to stay below the padding.
  int page_bits_for(int time_bits, Word events) const {
    return std::clamp(time_bits - static_cast<int>(std::bit_width(events)) + page_load_bits + 1, 0,
                      63 - static_cast<int>(plan_.handle_bits));
  }

  void begin_period() {
    calendar_.waste = calendar_.load = 0;
    calendar_.reviewed_at = run_->now;
  }

  bool needs_review() const { return std::max(calendar_.stale, calendar_.waste) > calendar_.tolerance; }

  void review() {
    if (!needs_review()) return;
    const auto old_bits = static_cast<int>(calendar_.page_bits);
    const Word period = run_->now - calendar_.reviewed_at;

    const int bits = period == 0 ? old_bits : page_bits_for(static_cast<int>(std::bit_width(period)), calendar_.load);
    const bool misfits = std::abs(bits - old_bits) > 1;
    if (misfits || calendar_.stale > calendar_.tolerance) return fill(misfits ? bits : old_bits);
    begin_period();
  }

  void mark_safe_keys() {
    const Word heap_due = std::max(first_in_heap().due, calendar_.page_start);
    const Word offset = std::min(heap_due - calendar_.page_start, Word{1} << calendar_.page_bits);
    calendar_.safe_below = needs_review() ? 0 : offset << plan_.handle_bits;
  }

  Event first_in_heap() const { return calendar_.heap_size == 0 ? Event{never, 0} : calendar_.heap[0]; }

  Event first_in_page() const {
    const Word offset = *calendar_.next >> plan_.handle_bits;
    if (offset >> calendar_.page_bits != 0) return {never, 0};
    return {calendar_.page_start + offset, handle_in(plan_, *calendar_.next)};
  }

  // Stale or not. If none is due by `limit`, it may be any later one.
  Event first_event(Word limit) {
    if (first_in_page().due == never) find_page(std::min(limit, first_in_heap().due));
    return first_in_page().due <= first_in_heap().due ? first_in_page() : first_in_heap();
  }

  Key*& end_of(Word page) const { return calendar_.page_ends[page & (plan_.ring_pages - 1)]; }

  // No page before this one has events.
  void turn_to(Word page) {
    calendar_.next_page = page;
    calendar_.page_start = (page - 1) << calendar_.page_bits;
    calendar_.next = calendar_.open_page + Calendar::padding;
    pad_open_page(0);
    calendar_.safe_below = 0;
  }

  // Opens the next page that has events, if it starts by `limit`.
  void find_page(Word limit) {
    if (calendar_.chunks_in_ring == 0) return turn_to(run_->now >> calendar_.page_bits);
    const Word first = calendar_.next_page;
    const Word last = limit >> calendar_.page_bits;
    if (last < first) return;
    Word page = first;
    while (page < last && end_of(page) == nullptr) ++page;
    calendar_.waste += 1 + (page - first) / empty_pages_an_event;
    end_of(page) == nullptr ? turn_to(page) : open(page);
  }

  void open(Word page) {
    std::size_t count = 0;
    for (Key* end = end_of(page); end != nullptr; end = chunk_ending_at(end)->earlier)
      count += end - chunk_ending_at(end)->keys;
    reserve_open_page(count);
    Key* const unsorted = calendar_.open_page + calendar_.open_capacity;
    Key* rest = unsorted;
    for (Key* end = std::exchange(end_of(page), nullptr); end != nullptr; end = free_chunk(end))
      rest = std::copy(chunk_ending_at(end)->keys, end, rest);
    prefetch_page(page + 1);

    calendar_.next_page = page + 1;
    calendar_.page_start = page << calendar_.page_bits;
    calendar_.next = calendar_.open_page + Calendar::padding;
    calendar_.next[-1] = 0;
    sort_keys(unsorted, count, calendar_.next);
    pad_open_page(count);
    calendar_.load += count;
    if (plan_.outgrows_cache == 0) return;
    for (const Key key : Span<Key>{calendar_.next, record_lead}) prefetch_record(run_, plan_, handle_in(plan_, key));
  }

  void prefetch_page(Word page) const {
    if (end_of(page) == nullptr) return;
    const auto* chunk = reinterpret_cast<const char*>(chunk_ending_at(end_of(page)));
    for (std::size_t line = 0; line < sizeof(Chunk); line += 64) __builtin_prefetch(chunk + line);
  }

  void pad_open_page(std::size_t count) {
    std::fill_n(calendar_.next + count, Calendar::padding, never << plan_.handle_bits | plan_.some_timed_handle);
  }

  void reserve_open_page(std::size_t count) {
    const std::size_t needed = count + 2 * Calendar::padding;
    if (needed <= calendar_.open_capacity) return;
    run_->heap.release(std::exchange(calendar_.open_page, nullptr), 0);
    calendar_.open_capacity = 2 * needed;
    calendar_.open_page = zeroed<Key>(run_, 2 * calendar_.open_capacity);
  }

  // The keys before it move down, into the room that events already taken have left.
  void slip_in(Key key) {
    Key* place = --calendar_.next;
    for (; place[1] < key; ++place) place[0] = place[1];
    *place = key;
    calendar_.load += (place - calendar_.next) / moves_an_event;
  }

  void add_to_heap(Event event) {
    if (calendar_.heap_size == calendar_.heap_capacity) {
      calendar_.heap_capacity = 2 * calendar_.heap_capacity + 16;
      Event* grown = zeroed<Event>(run_, calendar_.heap_capacity);
      std::copy_n(calendar_.heap, calendar_.heap_size, grown);
      run_->heap.release(std::exchange(calendar_.heap, grown), 0);
    }
    calendar_.heap[calendar_.heap_size++] = event;
    std::push_heap(calendar_.heap, calendar_.heap + calendar_.heap_size, is_later);
    ++calendar_.load;
    mark_safe_keys();
  }

  Event pop_heap() {
    std::pop_heap(calendar_.heap, calendar_.heap + calendar_.heap_size, is_later);
    return calendar_.heap[--calendar_.heap_size];
  }

  // Returns the end of the chunk before.
  Key* free_chunk(Key* end) {
    Chunk* chunk = chunk_ending_at(end);
    --calendar_.chunks_in_ring;
    return std::exchange(chunk->earlier, reinterpret_cast<Key*>(std::exchange(calendar_.free_chunks, chunk)));
  }

  void make_chunks() {
    const std::size_t count = std::clamp<std::size_t>(calendar_.chunks_made / 4, 8, 4000);
    void* memory = run_->heap.allocate_zeroed((count + 1) * sizeof(Chunk), true);
    if (memory == nullptr) At{run_}.fail(Fault::OutOfMemory);
    auto* chunks = reinterpret_cast<Chunk*>(align_up(reinterpret_cast<Word>(memory), sizeof(Chunk)));
    for (std::size_t index = 1; index < count; ++index)
      chunks[index - 1].earlier = reinterpret_cast<Key*>(chunks + index);
    calendar_.free_chunks = chunks;
    calendar_.chunks_made += count;
  }

  Run* run_;
  const Plan& plan_;
  Calendar& calendar_;
};

}  // namespace

void make_calendar(Run* run) { Keeper(run).make(); }
void drop_ring(Run* run) {
  Keeper(run).empty_ring();
  run->heap.release(std::exchange(run->calendar.page_ends, nullptr), 0);
}
void fill_calendar(Run* run) { Keeper(run).fill(Keeper(run).guess_page_bits()); }
Event peek_calendar(Run* run) { return Keeper(run).peek(); }

void devs_calendar_add(Run* run, Word due, Handle handle) { Keeper(run).add_outside_ring({due, handle}); }
Key* devs_calendar_extend(Run* run, Key* end) { return Keeper(run).extend(end); }
std::size_t devs_calendar_gather(Run* run, Word limit) { return Keeper(run).gather(limit); }

}  // namespace devs
