// caches: eight clients, each with a cache, and one that they share. Usage: caches [reads=1000000]
//
// A cache is a hash table with open addressing, beside a ring of its keys. A miss goes on at once, with no step.
#include "arguments.h"
#include "lehmer.h"
#include "queues.h"

namespace {

template <uint32_t Room>
class Cache {
 public:
  // Returns whether it held the key, which is never 0.
  bool read(uint32_t key) {
    if (Entry& entry = table_[find(key)]; entry.key == key) {
      ++entry.uses, ++hits;
      return true;
    }
    if (order_.size() == Room) evict(find(order_.pop()));
    table_[find(key)] = {key, 1};
    order_.push(key);
    return false;
  }

  uint64_t hits = 0, evicted_uses = 0;

 private:
  static constexpr uint32_t size = 4 * Room;
  struct Entry {
    uint32_t key, uses;
  };

  static uint32_t home(uint32_t key) { return uint64_t{key * 0x9e3779b1U} * size >> 32; }

  uint32_t find(uint32_t key) const {
    uint32_t at = home(key);
    while (table_[at].key != key && table_[at].key != 0) at = (at + 1) % size;
    return at;
  }

  // Later entries move up into the gap, so that no search ends too soon.
  void evict(uint32_t gap) {
    evicted_uses += table_[gap].uses;
    for (uint32_t at = (gap + 1) % size; table_[at].key != 0; at = (at + 1) % size) {
      if ((at - home(table_[at].key)) % size >= (at - gap) % size) table_[std::exchange(gap, at)] = table_[at];
    }
    table_[gap] = {};
  }

  Entry table_[size] = {};
  Ring<uint32_t, Room> order_;
};

}  // namespace

int main(int argc, char** argv) {
  constexpr uint32_t clients = 8;
  static Cache<256> own[clients];
  static Cache<4096> shared;
  Tournament<3> agenda;
  uint32_t x[clients];
  uint64_t left[clients];
  for (uint32_t i = 0; i < clients; ++i) {
    x[i] = mix(i), left[i] = argument(argc, argv, 1, 1e6);
    agenda.set(i, 1 + x[i] % 64);
  }
  while (agenda.time() != agenda.never) {
    const uint32_t i = agenda.slot(), drawn = next(x[i]), key = next(1 + (drawn % 65536 >> x[i] % 13));
    x[i] = next(drawn);
    agenda.set(i, --left[i] > 0 ? agenda.time() + 1 + x[i] % 64 : agenda.never);
    if (!own[i].read(key)) shared.read(key);
  }
  uint64_t hits = 0, evicted_uses = shared.evicted_uses;
  for (const auto& cache : own) hits += cache.hits, evicted_uses += cache.evicted_uses;
  std::printf("%lu %lu %lu\n", hits, shared.hits, evicted_uses);
}
