// A component's chance stream, worked out a batch ahead. Philox only counts, so the numbers are the same, and the next
// event no longer waits for ten rounds and a logarithm.
#pragma once

#include <utility>

#include "runtime/kernel/chance.h"
#include "runtime/kernel/services.h"

namespace devs {

// It starts as all zeros, but for the key.
struct Supply {
  static constexpr Word batch = 32;

  Streams streams;
  Word exponentials_drawn;  // of this batch
  Word has_exponentials;    // they are worked out too, if the batch before was used for nothing else
  Word bits[batch];
  double exponentials[batch];

  // Where the next draw is.
  Word take() {
    if (streams.draws % batch == 0) [[unlikely]]
      draw_ahead();
    return streams.draws++ % batch;
  }

  // In the header, so that it is compiled for the model's CPU.
  [[gnu::noinline]] void draw_ahead() {
    for (Word first = 0; first < batch; first += abreast) draw_abreast(first);
    has_exponentials = std::exchange(exponentials_drawn, 0) == batch ? 1 : 0;
    if (has_exponentials == 0) return;
    for (Word at = 0; at < batch; ++at) exponentials[at] = primitive::exponential_of(bits[at]);
  }

 private:
  static constexpr Word abreast = 4;

  // As philox() does. Each round waits for the one before, so several numbers go through them side by side.
  void draw_abreast(Word first) {
    philox2x64_ctr_t lanes[abreast];
#pragma clang loop unroll(full)
    for (Word lane = 0; lane < abreast; ++lane) lanes[lane] = {{streams.draws + first + lane, Streams::Chance}};
    Word key = streams.key;
#pragma clang loop unroll_count(2)
    for (int round = 0; round < 10; ++round, key += PHILOX_W64_0) {
#pragma clang loop unroll(full)
      for (philox2x64_ctr_t& lane : lanes) lane = philox2x64_R(1, lane, {{key}});
    }
#pragma clang loop unroll(full)
    for (Word lane = 0; lane < abreast; ++lane) bits[first + lane] = lanes[lane].v[0];
  }
};

}  // namespace devs
