// A component's chance stream, worked out a batch ahead. Philox only counts, so the numbers are the same, and the next
// event no longer waits for ten rounds and a logarithm.
#pragma once

#include "runtime/kernel/services.h"
#include "runtime/kernel/streams.h"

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
      devs_draw_ahead(this);
    return streams.draws++ % batch;
  }
};

}  // namespace devs
