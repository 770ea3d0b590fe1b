// The schedule of a large network. Time is cut into pages whose width follows the rate of events. A ring holds the
// coming pages unsorted, and each is sorted when it is opened. A binary heap takes whatever fits neither, so no model
// costs more than O(log n) an event.
//
// An event is never removed: one whose record is no longer due at its time is stale, and is dropped when it is met.
#pragma once

#include "runtime/kernel/compiled_model.h"

namespace devs {

// An event within its page: the time since the page's start, above Plan::handle_bits of its handle.
using Key = Word;

struct Calendar {
  // Chunks are aligned to their size, so a page needs only the end of its last one.
  struct alignas(512) Chunk {
    Key* earlier;  // the end of the chunk before, or null; on the free list, the next free chunk
    Key keys[63];
  };

  struct Event {
    Word due;
    Handle handle;
  };

  // The open page ends in this many keys that are later than any event, and that name a timed component.
  static constexpr std::size_t padding = 48;

  Key* next;       // the rest of the open page, rising
  Key safe_below;  // from here on a key may lie past the page or the heap's first event; 0 asks for a review
  Word page_start;
  Word page_bits;
  Word next_page;  // the first that is in the ring
  Key** page_ends;

  Word stale;      // about this many events are stale
  Word tolerance;  // of stale events, and of waste
  Word waste;      // work since the last review that a better width might have saved
  Word load;       // events since the last review
  Word reviewed_at;

  Key* open_page;  // room for `open_capacity` keys, and as many again to sort them in
  std::size_t open_capacity;
  Event* heap;
  std::size_t heap_size, heap_capacity;
  Chunk* free_chunks;
  Word chunks_made, chunks_in_ring;
  bool filled;
};

inline Handle handle_in(const Plan& plan, Key key) {
  return static_cast<Handle>(key & ((Word{1} << plan.handle_bits) - 1));
}

// Until it is filled, it ignores events.
void make_calendar(Run* run);

// Before it is made again with another size.
void drop_ring(Run* run);

// Replaces its events by those that the records hold.
void fill_calendar(Run* run);

// The first event that is not stale, or one due `never`.
Calendar::Event peek_calendar(Run* run);

}  // namespace devs
