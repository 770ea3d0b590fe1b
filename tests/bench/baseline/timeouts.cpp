// timeouts: sixteen links whose clients give up at a deadline. Usage: timeouts [exchanges=600000]
//
// Each link has one slot in a tournament tree. The deadline shares it with the reply, so cancelling costs nothing.
#include "arguments.h"
#include "lehmer.h"
#include "queues.h"

namespace {

struct Link {
  uint64_t draw() {
    x = next(x);
    return 2 * (1 + x % 50);
  }

  uint32_t x;
  uint64_t left;
  uint64_t work;  // of the request that is under way, or 0
};

}  // namespace

int main(int argc, char** argv) {
  constexpr uint64_t patience = 81;
  Link links[16];
  Tournament<4> agenda;
  for (uint32_t i = 0; i < 16; ++i) {
    links[i] = {mix(i), static_cast<uint64_t>(argument(argc, argv, 1, 6e5)), 0};
    agenda.set(i, links[i].draw());
  }
  uint64_t replies = 0, dropped = 0, waited = 0;
  while (agenda.time() != agenda.never) {
    const uint64_t now = agenda.time();
    const uint32_t i = agenda.slot();
    Link& link = links[i];
    if (link.work == 0) {
      link.work = link.draw();
      agenda.set(i, now + std::min(link.work, patience));
      continue;
    }
    replies += link.work<patience, dropped += link.work> patience;
    waited += std::min(std::exchange(link.work, 0), patience);
    agenda.set(i, --link.left > 0 ? now + link.draw() : agenda.never);
  }
  std::printf("%lu %lu %lu\n", replies, dropped, waited);
}
