#include "runtime/kernel/supply.h"

#include <utility>

#include "runtime/kernel/chance.h"

namespace devs {

double devs_exponential_of(Word bits) { return primitive::exponential_of(bits); }

void devs_draw_ahead(Supply* supply) {
  const Streams streams = supply->streams;
#pragma clang loop unroll_count(4) vectorize(disable)
  for (Word at = 0; at < Supply::batch; ++at)
    supply->bits[at] = philox(streams.key, streams.draws + at, Streams::Chance);
  supply->has_exponentials = std::exchange(supply->exponentials_drawn, 0) == Supply::batch ? 1 : 0;
  if (supply->has_exponentials == 0) return;
  for (Word at = 0; at < Supply::batch; ++at) supply->exponentials[at] = primitive::exponential_of(supply->bits[at]);
}

}  // namespace devs
