// The elements of dynamic arrays. Each is a block at the end of the arena: a header, its records, and a table of
// children.
#pragma once

#include <utility>

#include "runtime/kernel/services.h"

namespace devs {

struct ElementHeader {
  static constexpr Handle alive = no_handle;

  Handle owner;
  Handle array;  // its Elements, as if that were a record
  std::uint32_t pattern;
  Handle next_free;  // `alive` until it is deleted
  Word next;         // in its bucket, or 0
  Int index;
};

inline ElementHeader& header_of(const Run* run, Word element) {
  return reinterpret_cast<ElementHeader*>(run->record(static_cast<Handle>(element)))[-1];
}

// A dynamic array, in its owner's record. It starts as all zeros. To the rest of the kernel its two buffers are those
// of lists of ints, so they are copied and freed as any state is.
struct Elements {
  struct Entry {
    Int index;
    Word handle;
  };

  Ref table;  // a hash table, whose length is its number of buckets: a prime, so that a range of indices fills a range
              // of them
  Ref ordered;  // the entries by index; its length is 0 after a change
  Word count;
  Int sender;  // the index of the element that the present message has left
  Word key;    // of its path, for random streams
  std::uint32_t pattern;
  Handle guardian;

  Handle* buckets() const { return reinterpret_cast<Handle*>(table.buffer->slots()); }
  // Adding 2^63 keeps the negative indices next to the others.
  Handle& bucket(Int index) const { return buckets()[(static_cast<Word>(index) ^ Word{1} << 63) % table.length]; }

  // 0 if there is none.
  Handle handle_of(const Run* run, Int index) const {
    Word found = count == 0 ? 0 : bucket(index);
    while (found != 0 && header_of(run, found).index != index) found = header_of(run, found).next;
    return static_cast<Handle>(found);
  }

  // In no order. `visit` may move the element to another table, or free it.
  template <class Visit>
  void for_each(const Run* run, const Visit& visit) const {
    for (Word at = 0; at < table.length; ++at) {
      for (Word next = buckets()[at]; next != 0;)
        visit(static_cast<Handle>(std::exchange(next, header_of(run, next).next)));
    }
  }

  const Entry& in_order(Run* run, Word position) {
    if (ordered.length == 0) devs_order_elements(run, this);
    return reinterpret_cast<const Entry*>(ordered.buffer->slots())[position];
  }
};

inline Elements& array_at(const Run* run, Handle array) { return *reinterpret_cast<Elements*>(run->record(array)); }

inline const Pattern& pattern_of(const Run* run, Handle element) {
  return run->model->patterns[header_of(run, element).pattern];
}

inline bool exists(const Run* run, Handle handle) {
  const Handle element = run->record(handle)->element;
  return element == 0 || header_of(run, element).next_free == ElementHeader::alive;
}

// The record that stands where this one does, in the room of its pattern.
inline Handle in_pattern(const Run* run, Handle handle) {
  const Handle element = run->record(handle)->element;
  return element == 0 ? handle : static_cast<Handle>(handle - element + pattern_of(run, element).handle);
}

// Whether a component is `top` or below it. The records of `top` take `span` words.
inline bool lies_within(const Run* run, const Plan& plan, Handle handle, const Record* top, Word span) {
  while (plan.changes != 0 && run->record(handle)->element != top->element) {
    if (run->record(handle)->element == 0) return false;
    handle = header_of(run, run->record(handle)->element).owner;
  }
  return Word{handle} - run->handle(top) < span;
}

// An entry of Flux::births. Those of an earlier instant count as free, so the table is never cleared.
struct Birth {
  Word key;
  Word instant;  // its time, plus 1
  Word count;
};

// How often the path with this key has been made at this instant.
Word& births_of(Run* run, Word key);

// Takes an element out of its array. What is in it stays as it is.
void unlist_element(Run* run, Handle element);
void free_block(Run* run, Handle element);

}  // namespace devs
