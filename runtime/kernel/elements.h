// The elements of dynamic arrays. Each is a block at the end of the arena: a header, its records, and a table of
// children.
#pragma once

#include "runtime/kernel/services.h"

namespace devs {

struct ElementHeader {
  static constexpr Handle alive = no_handle;

  Int index;
  Handle owner;
  Handle array;  // its Elements, as if that were a record
  std::uint32_t pattern;
  Handle next_free;  // `alive` until it is deleted
};

// A dynamic array, in its owner's record. It starts as all zeros. To the rest of the kernel its two buffers are those
// of lists of ints, so they are copied and freed as any state is.
struct Elements {
  struct Slot {
    Int index;
    Word handle;  // 0 if the slot is free
  };

  Ref table;    // a hash table with linear probing, at most half full
  Ref ordered;  // the slots that are in use, by index; its length is 0 after a change
  Word count;
  Int sender;  // the index of the element that the present message has left
  Word key;    // of its path, for random streams
  std::uint32_t pattern;
  Handle guardian;

  Word capacity() const { return table.buffer == nullptr ? 0 : (Word{table.buffer->mask} + 1) / 2; }
  Slot* slots() const { return table.buffer == nullptr ? nullptr : reinterpret_cast<Slot*>(table.buffer->slots()); }
  Word home(Int index) const { return static_cast<Word>(index) * 0x9e3779b97f4a7c15 >> 32 & table.buffer->mask / 2; }

  // The index's slot, or else the free one where it would go. There must be a table.
  Slot& find(Int index) const {
    auto* all = reinterpret_cast<Slot*>(table.buffer->slots());
    Word at = home(index);
    while (all[at].handle != 0 && all[at].index != index) at = (at + 1) & table.buffer->mask / 2;
    return all[at];
  }
  Handle handle_of(Int index) const { return count == 0 ? 0 : static_cast<Handle>(find(index).handle); }

  const Slot& in_order(Run* run, Word position) {
    if (ordered.length == 0) devs_order_elements(run, this);
    return reinterpret_cast<const Slot*>(ordered.buffer->slots())[position];
  }
};

inline ElementHeader& header_of(const Run* run, Handle element) {
  return reinterpret_cast<ElementHeader*>(run->record(element))[-1];
}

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

// Takes an element out of its array. What is in it stays as it is.
void unlist_element(Run* run, Handle element);
void free_block(Run* run, Handle element);

}  // namespace devs
