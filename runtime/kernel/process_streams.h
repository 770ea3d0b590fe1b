// The random streams of a model in process form: O'Neill's PCG RXS M XS 64, whose whole state is one word.
// Streams::draws and Streams::choices then hold the states of whoever runs: a process, or else the component.
// Every bit that comes out of this file is a promise to users.
#pragma once

#include <pcg_random.hpp>

#include "runtime/kernel/streams.h"

namespace devs::process_streams {

using Mixer = pcg_detail::rxs_m_xs_mixin<Word, Word>;

inline Word next_bits(Word& state) {
  const Word bits = Mixer::output(state);
  state = state * pcg_detail::default_multiplier<Word>::multiplier() + pcg_detail::default_increment<Word>::increment();
  return bits;
}

// What all the processes of one name in a component share, for one purpose. The component's own digest is 0.
inline Word family(Word key, Word digest, Word purpose) { return philox(key_with_name(key, digest), 0, purpose); }

// Serial numbers are spread by the golden ratio and then mixed, so that neighbours start far apart on the cycle.
inline Word first_state(Word family, Word serial) { return Mixer::output(family + serial * 0x9e3779b97f4a7c15); }

inline void seed(Streams& streams) {
  streams.draws = first_state(family(streams.key, 0, Streams::Chance), 0);
  streams.choices = first_state(family(streams.key, 0, Streams::Choice), 0);
}

inline Word& state(Streams& streams, Word purpose) {
  return purpose == Streams::Chance ? streams.draws : streams.choices;
}

inline Int choose_between(Streams& streams, Int lo, Int hi) {
  return uniform_between(lo, hi, [&] { return next_bits(streams.choices); });
}

}  // namespace devs::process_streams
