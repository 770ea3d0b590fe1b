// A component's random streams: Philox-2x64 keyed by the seed, the replication and the component's path.
// Every bit that comes out of this file is a promise to users.
#pragma once

#include <Random123/philox.h>

#include "runtime/kernel/type_info.h"

namespace devs {

inline Word philox(Word key, Word counter, Word purpose) {
  return philox2x64_R(10, {{counter, purpose}}, {{key}}).v[0];
}

struct Streams {
  enum Purpose : Word { Chance, Choice, Seed, Replication, Name, Index, Birth, Rebirth, Reseed };

  Word key = 0;
  Word draws = 0;
  Word choices = 0;

  Word chance_bits() { return philox(key, draws++, Chance); }
  Word choice_bits() { return philox(key, choices++, Choice); }
  bool operator==(const Streams&) const = default;
};

inline Word run_key(Word seed, Word replication) {
  return philox(philox(0, seed, Streams::Seed), replication, Streams::Replication);
}

inline Word name_digest(const char* name) {
  Word digest = 0;
  for (; *name != 0; ++name) digest = philox(digest, static_cast<unsigned char>(*name), Streams::Name);
  return digest;
}

// A path's key is the run's key, extended by each name and index of the path in turn.
inline Word key_with_name(Word key, Word digest) { return philox(key, digest, Streams::Name); }
inline Word key_with_index(Word key, Int index) { return philox(key, index, Streams::Index); }

// For an element of a dynamic array, made at `time` after `earlier` others of its path at that instant.
inline Word key_with_birth(Word key, Word time, Word earlier) {
  return time == 0 && earlier == 0 ? key : philox(philox(key, time, Streams::Birth), earlier, Streams::Rebirth);
}

// Uniform on lo..hi, both included, without bias: draws from the uneven tail are thrown away.
Int uniform_between(Int lo, Int hi, auto next_bits) {
  const Word size = static_cast<Word>(hi) - static_cast<Word>(lo) + 1;
  if (size == 0) return static_cast<Int>(next_bits());
  for (;;) {
    const __uint128_t scaled = static_cast<__uint128_t>(next_bits()) * size;
    const auto fraction = static_cast<Word>(scaled);
    if (fraction >= size || fraction >= (0 - size) % size) {
      return static_cast<Int>(static_cast<Word>(lo) + static_cast<Word>(scaled >> 64));
    }
  }
}

inline Int choose_between(Streams& streams, Int lo, Int hi) {
  return uniform_between(lo, hi, [&] { return streams.choice_bits(); });
}

}  // namespace devs
