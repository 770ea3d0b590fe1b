// A hierarchical timing wheel. An event's level is the highest digit in which its time differs from the cursor, and
// its bucket is that digit. Only the bucket of the earliest event is ever opened, and the cursor jumps straight to that
// event, so the cost does not depend on the time scale.
//
// An event is never removed: one whose record is no longer due at its time is stale, and is dropped when it is met.
#pragma once

#include "runtime/kernel/compiled_model.h"

namespace devs {

struct Wheel {
  static constexpr unsigned digit_bits = 10;
  static constexpr unsigned levels = (64 + digit_bits - 1) / digit_bits;
  static constexpr unsigned bucket_count = levels << digit_bits;
  static constexpr unsigned summary_words = (bucket_count + 4095) / 4096;

  struct Event {
    Word due;
    Handle handle;
  };

  // Chunks are aligned to their size, so a bucket needs only the end of its last one.
  struct alignas(512) Chunk {
    Event* earlier;  // the end of the chunk before, or null; on the free list, the next free chunk
    Word unused;
    Event events[31];
  };

  // Valid only while its bit in `occupied` is set.
  struct Bucket {
    Word due;  // of its earliest event, which is here and not in a chunk
    Handle handle;
    std::uint32_t chunks;
    Event* end;  // of the others; null if there are none
  };

  static Chunk* chunk_ending_at(Event* end) {
    return reinterpret_cast<Chunk*>((reinterpret_cast<Word>(end) - 1) & ~Word{sizeof(Chunk) - 1});
  }

  unsigned bucket_of(Word due) const {
    const unsigned level = (63 - std::countl_zero((due ^ cursor) | 1)) / digit_bits;
    return level << digit_bits | ((due >> level * digit_bits) & ((1U << digit_bits) - 1));
  }

  // bucket_count if the wheel is empty.
  unsigned first_bucket() const {
    for (unsigned top = 0; top < summary_words; ++top) {
      if (summary[top] == 0) continue;
      const unsigned word = top * 64 + std::countr_zero(summary[top]);
      return word * 64 + std::countr_zero(occupied[word]);
    }
    return bucket_count;
  }

  void vacate(unsigned bucket) {
    const unsigned word = bucket / 64;
    const bool emptied = (occupied[word] ^= Word{1} << bucket % 64) == 0;
    summary[word / 64] ^= Word{emptied} << word % 64;
  }

  [[gnu::always_inline]] void insert(Run* run, Event event);

  Word cursor;
  Word stale;  // at most this many events are stale
  Bucket* buckets;
  Chunk* free_chunks;
  Word chunks_made;
  Word summary[summary_words];
  Word occupied[bucket_count / 64];
};

// Starts a new last chunk for the bucket, and returns where its next event goes.
extern "C" Wheel::Event* devs_wheel_extend(Run* run, Wheel::Bucket* bucket);

inline void Wheel::insert(Run* run, Event event) {
  const unsigned index = bucket_of(event.due);
  Bucket& bucket = buckets[index];
  const Word bit = Word{1} << index % 64;
  if ((occupied[index / 64] & bit) == 0) {
    occupied[index / 64] |= bit;
    summary[index / 4096] |= Word{1} << index / 64 % 64;
    bucket = {event.due, event.handle, 0, nullptr};
    return;
  }
  Event* end = bucket.end;
  if (reinterpret_cast<Word>(end) % sizeof(Chunk) == 0) [[unlikely]] {
    end = devs_wheel_extend(run, &bucket);
  }
  bucket.end = end + 1;
  const bool earliest = event.due < bucket.due;
  end->due = earliest ? bucket.due : event.due;
  end->handle = earliest ? bucket.handle : event.handle;
  bucket.due = earliest ? event.due : bucket.due;
  bucket.handle = earliest ? event.handle : bucket.handle;
}

}  // namespace devs
