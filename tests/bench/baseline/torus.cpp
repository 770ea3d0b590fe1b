// torus: a closed queueing network on a side x side torus. Hand-specialised baseline.
// Usage: torus [side=256] [horizon=120000000]      (side <= 2048)
//
// Every event is processed in global time order, from a two-level timing wheel. The wheel relies
// on two facts about the model: delays are at most 10^6 ticks, and no event is ever cancelled.
// Simultaneous events run one after another; for this model that equals the Parallel DEVS result.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

#include "lehmer.h"

namespace {

constexpr uint32_t max_service = 1000000;

// Time is cut into pages of 1024 ticks. A future page is an unsorted array. When a page becomes
// current, its events are dealt into one list per tick, and a bitmap finds the occupied ticks.
class Wheel {
 public:
  explicit Wheel(uint32_t components) : link_(components) {
    for (uint32_t& h : head_) h = none;
  }

  void schedule(uint32_t id, uint64_t time) {
    uint64_t page = time >> page_bits;
    uint32_t tick = time & tick_mask;
    if (page == page_)
      deal(id, tick);
    else
      future_[page % page_count].push_back(id << page_bits | tick);
  }

  // Calls fire(id, time) for every event with time <= horizon, in time order, and prefetch(id)
  // a little earlier.
  template <class Fire, class Prefetch>
  void run(uint64_t horizon, Fire fire, Prefetch prefetch) {
    for (; page_ << page_bits <= horizon; ++page_) {
      std::vector<uint32_t>& events = future_[page_ % page_count];
      for (uint32_t e : events) {
        deal(e >> page_bits, e & tick_mask);
        prefetch(e >> page_bits);
      }
      events.clear();
      while (summary_) {
        uint32_t word = __builtin_ctz(summary_);
        uint32_t tick = word * 64 + __builtin_ctzll(occupied_[word]);
        uint64_t now = page_ << page_bits | tick;
        if (now > horizon) return;
        uint32_t id = head_[tick];
        head_[tick] = link_[id];
        occupied_[word] ^= uint64_t{head_[tick] == none} << tick % 64;
        summary_ ^= uint32_t{occupied_[word] == 0} << word;
        fire(id, now);
      }
    }
  }

 private:
  static constexpr uint32_t page_bits = 10, page_ticks = 1 << page_bits, tick_mask = page_ticks - 1;
  static constexpr uint32_t page_count = 1024, none = UINT32_MAX;
  static_assert(max_service <= (page_count - 1) * page_ticks, "the wheel must span the longest delay");

  void deal(uint32_t id, uint32_t tick) {
    link_[id] = head_[tick];
    head_[tick] = id;
    occupied_[tick / 64] |= uint64_t{1} << tick % 64;
    summary_ |= 1u << tick / 64;
  }

  uint64_t page_ = 0;
  uint32_t summary_ = 0;  // bit w: occupied_[w] != 0
  uint64_t occupied_[page_ticks / 64] = {};
  uint32_t head_[page_ticks];
  std::vector<uint32_t> link_;
  std::vector<uint32_t> future_[page_count];
};

struct Node {
  uint32_t x, jobs, served;
};

struct Torus {
  std::vector<Node> node;
  std::vector<uint8_t> edge;  // bit d: leaving in direction d wraps around
  int32_t step[4][2];         // index offset, by direction and by whether it wraps
  Wheel wheel;

  explicit Torus(int32_t side) : node(side * side), edge(side * side), wheel(side * side) {
    const int32_t plain[4] = {-side, 1, side, -1};
    for (int d = 0; d < 4; ++d) {
      step[d][0] = plain[d];
      step[d][1] = plain[d] * (1 - side);
    }
    for (int32_t r = 0, k = 0; r < side; ++r)
      for (int32_t c = 0; c < side; ++c, ++k) {
        edge[k] = (r == 0) | (c == side - 1) << 1 | (r == side - 1) << 2 | (c == 0) << 3;
        node[k] = {mix(k), 2, 0};
        start_service(k, 0);
      }
  }

  void start_service(uint32_t k, uint64_t now) {
    uint32_t x = node[k].x = next(node[k].x);
    wheel.schedule(k, now + 1 + x % max_service);
  }

  void complete(uint32_t k, uint64_t now) {
    uint32_t d = node[k].x % 4;
    uint32_t to = k + step[d][edge[k] >> d & 1];
    ++node[k].served;
    if (--node[k].jobs) start_service(k, now);
    if (node[to].jobs++ == 0) start_service(to, now);
  }

  void run(uint64_t horizon) {
    auto fire = [this](uint32_t k, uint64_t now) { complete(k, now); };
    auto prefetch = [this](uint32_t k) {
      __builtin_prefetch(&node[k]);
      __builtin_prefetch(&edge[k]);
    };
    wheel.run(horizon, fire, prefetch);
  }
};

double seconds() { return double(std::clock()) / CLOCKS_PER_SEC; }  // CPU time

}  // namespace

int main(int argc, char** argv) {
  int side = argc > 1 ? std::atoi(argv[1]) : 256;
  uint64_t horizon = argc > 2 ? std::atoll(argv[2]) : 120000000;
  if (side < 1 || side > 2048) return std::fputs("side must be in 1..2048\n", stderr), 2;
  double t0 = seconds();
  Torus model(side);
  double t1 = seconds();
  model.run(horizon);
  double t2 = seconds();
  uint64_t served = 0, weighted = 0;
  for (uint64_t k = 0; k < model.node.size(); ++k) {
    served += model.node[k].served;
    weighted += model.node[k].served * (k + 1);
  }
  std::printf("%lu %lu\n", served, weighted);
  std::fprintf(stderr, "build=%.6f sim=%.6f transitions=%lu\n", t1 - t0, t2 - t1, 2 * served);
}
