// freight: bursts of large parcels through a butterfly of 24 sorters. Hand-specialised baseline.
// Usage: freight [parcels=200000]      (for each of the 8 docks)
//
// Every event is processed in global time order. A parcel's body is written once, into a pool, and
// only a 12-byte ticket moves through the queues. The 32 timed components each have one word,
// (time << 5 | index), in four groups of eight whose minima are kept. Ties go to the lower index;
// for this model that equals the Parallel DEVS result.
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

namespace {

constexpr uint32_t lanes = 8, stages = 3, burst = 4096;
constexpr uint64_t never = UINT64_MAX;

uint32_t next(uint32_t x) {  // x * 48271 % (2^31 - 1), for 0 < x < 2^31 - 1
  const uint64_t p = uint64_t{x} * 48271;
  const uint32_t r = uint32_t(p & 0x7fffffff) + uint32_t(p >> 31);
  return (r & 0x7fffffff) + (r >> 31);
}

uint32_t mix(uint32_t k) {
  uint32_t x = next(k + 1);
  x = next(x ^ (x >> 13));
  x = next(x ^ (x >> 11));
  return x ? x : 1;
}

// c ? a : b, without a branch.
uint64_t select(bool c, uint64_t a, uint64_t b) { return b ^ ((a ^ b) & -uint64_t{c}); }

// The empty asm keeps this a scalar conditional move: a vector load would stall on the key just stored.
uint64_t min(uint64_t a, uint64_t b) {
  uint64_t m = a < b ? a : b;
  asm("" : "+r"(m));
  return m;
}

struct Quad {
  uint64_t a, b, c, d;
};

Quad pack(uint64_t x) { return {x, x >> 3, x ^ 0x5555, x & 0xffff}; }

struct Body {
  uint64_t born;
  std::array<Quad, 4> quads;
};

struct Ticket {
  uint32_t body, stamp, to;
};

// Bodies never move, and the one freed last is used first, while it is still in the cache.
class Pool {
 public:
  explicit Pool(uint64_t most) : bodies_(new Body[most]) {}
  Body& operator[](uint32_t index) { return bodies_[index]; }
  void release(uint32_t index) { free_.push_back(index); }
  uint32_t acquire() {
    if (free_.empty()) return used_++;
    const uint32_t index = free_.back();
    free_.pop_back();
    return index;
  }

 private:
  std::unique_ptr<Body[]> bodies_;  // pages that are never touched cost nothing
  std::vector<uint32_t> free_;
  uint32_t used_ = 0;
};

class Fifo {
 public:
  bool empty() const { return head_ == tail_; }
  const Ticket& front() const { return slots_[head_ & mask_]; }
  Ticket pop() { return slots_[head_++ & mask_]; }
  void push(Ticket ticket) {
    if (tail_ - head_ > mask_) grow();
    slots_[tail_++ & mask_] = ticket;
  }

 private:
  [[gnu::noinline]] void grow() {
    std::vector<Ticket> bigger(2 * slots_.size());
    for (uint32_t i = head_; i != tail_; ++i) bigger[i & (2 * mask_ + 1)] = slots_[i & mask_];
    slots_.swap(bigger);
    mask_ = 2 * mask_ + 1;
  }
  std::vector<Ticket> slots_ = std::vector<Ticket>(16);
  uint32_t head_ = 0, tail_ = 0, mask_ = 15;
};

struct Dock {
  uint32_t x, to, sent;
};

// Components 0 to 7 are the docks, and the sorters follow stage by stage.
struct Freight {
  uint32_t parcels;
  Pool pool;
  std::array<Dock, lanes> docks{};
  std::array<Fifo, lanes*(stages + 1)> lines;
  std::array<uint64_t, lanes*(stages + 1)> keys{};
  std::array<uint64_t, stages + 1> group_least{};
  uint64_t count = 0, transit = 0, weight = 0;

  explicit Freight(uint32_t parcels) : parcels(parcels), pool(uint64_t{parcels} * lanes) {
    keys.fill(never);
    group_least.fill(never);
    for (uint32_t k = 0; k < lanes; ++k) {
      docks[k] = {mix(k), k, 0};
      schedule_dock(k, 0);
    }
  }

  void reschedule(uint32_t id, uint64_t key) {
    keys[id] = key;
    const uint64_t* k = &keys[id & ~(lanes - 1)];
    group_least[id / lanes] = min(min(min(k[0], k[1]), min(k[2], k[3])), min(min(k[4], k[5]), min(k[6], k[7])));
  }

  void schedule_dock(uint32_t k, uint64_t now) {
    const Dock& dock = docks[k];
    const uint32_t gap = 1 + (dock.sent % burst == 0 ? dock.x % (burst * 1400) : dock.x % 32);
    reschedule(k, dock.sent == parcels ? never : (now + gap) << 5 | k);
  }

  static uint64_t finish(uint32_t id, const Ticket& ticket, uint64_t now) {
    return (now + 1 + ticket.stamp % 1024) << 5 | id;
  }

  void arrive(uint32_t id, Ticket ticket, uint64_t now) {
    keys[id] = select(lines[id].empty(), finish(id, ticket, now), keys[id]);
    group_least[id / lanes] = min(group_least[id / lanes], keys[id]);
    lines[id].push(ticket);
  }

  void send(uint32_t k, uint64_t now) {
    Dock& dock = docks[k];
    const uint64_t x = dock.x;
    const uint32_t body = pool.acquire();
    pool[body] = {now, {pack(x), pack(x + dock.sent), pack(x >> 1), pack(x ^ dock.sent)}};
    arrive(lanes + k, {body, dock.x, dock.to}, now);
    dock.x = next(dock.x);
    if (++dock.sent % burst == 0) dock.to = dock.x % lanes;
    schedule_dock(k, now);
  }

  void deliver(const Ticket& ticket, uint64_t now) {
    const Body& body = pool[ticket.body];
    ++count;
    transit += now - body.born;
    weight += ticket.stamp;
    for (const Quad& q : body.quads) weight += q.a + q.b + q.c + q.d;
    pool.release(ticket.body);
  }

  void sort(uint32_t id, uint64_t now) {
    Fifo& line = lines[id];
    Ticket ticket = line.pop();
    reschedule(id, select(line.empty(), never, finish(id, line.front(), now)));
    ticket.stamp = next(ticket.stamp);
    if (id >= lanes * stages) {
      const char* coming = reinterpret_cast<const char*>(&pool[line.front().body]);  // stale if empty, but in range
      for (const int offset : {0, 64, 128}) __builtin_prefetch(coming + offset);
      deliver(ticket, now);
    } else {
      const uint32_t bit = id / lanes;  // 1 << stage, for stages 0 and 1
      arrive(((id + lanes) & ~bit) | (ticket.to & bit), ticket, now);
    }
  }

  void run() {
    for (;;) {
      const uint64_t key = min(min(group_least[0], group_least[1]), min(group_least[2], group_least[3]));
      if (key == never) return;
      const uint32_t id = key & 31;
      if (id < lanes) {
        send(id, key >> 5);
      } else {
        sort(id, key >> 5);
      }
    }
  }
};

}  // namespace

int main(int argc, char** argv) {
  Freight model(argc > 1 ? std::atoi(argv[1]) : 200000);
  model.run();
  std::printf("%lu %lu %lu\n", model.count, model.transit, model.weight);
}
