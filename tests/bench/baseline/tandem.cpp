// tandem: a source, 8 FIFO single servers in a line, a sink. Hand-specialised baseline.
// Usage: tandem [jobs=2000000]
//
// Every event is processed in global time order. With nine timed components there is no
// queue: each has one word, (time << 4 | index), and the next event is the minimum of the nine.
// Whether a server starts is unpredictable, so it is selected rather than branched on, and each
// service time is drawn one service ahead, which keeps the generator off the critical path.
// Ties go to the lower index; for this model that equals the Parallel DEVS result.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

namespace {

constexpr unsigned server_count = 8;
constexpr unsigned source_index = server_count;  // index of the source's key
constexpr uint64_t never = UINT64_MAX;

uint32_t next(uint32_t x) {  // x * 48271 % (2^31 - 1), for 0 < x < 2^31 - 1
  uint64_t p = uint64_t{x} * 48271;
  uint32_t r = uint32_t(p & 0x7fffffff) + uint32_t(p >> 31);
  return (r & 0x7fffffff) + (r >> 31);
}

// c ? a : b, without a branch.
uint64_t select(bool c, uint64_t a, uint64_t b) { return b ^ ((a ^ b) & -uint64_t{c}); }

// The empty asm keeps this a scalar conditional move. Without it GCC 12 vectorises the minimum,
// and the wide load stalls on the key that was just stored.
uint64_t min(uint64_t a, uint64_t b) {
  uint64_t m = a < b ? a : b;
  asm("" : "+r"(m));
  return m;
}

// Growable ring of birth times.
class Fifo {
 public:
  bool empty() const { return head_ == tail_; }
  uint64_t pop() { return slots_[head_++ & mask_]; }
  void push(uint64_t v) {
    if (tail_ - head_ > mask_) grow();
    slots_[tail_++ & mask_] = v;
  }

 private:
  [[gnu::noinline]] void grow() {
    std::vector<uint64_t> bigger(2 * slots_.size());
    for (uint32_t i = head_; i != tail_; ++i) bigger[i & (2 * mask_ + 1)] = slots_[i & mask_];
    slots_.swap(bigger);
    mask_ = 2 * mask_ + 1;
  }
  std::vector<uint64_t> slots_ = std::vector<uint64_t>(16);
  uint32_t head_ = 0, tail_ = 0, mask_ = 15;
};

struct Server {
  Fifo jobs;         // the front job is in service
  uint32_t x;        // already advanced for the next service
  uint32_t service;  // that service's length
};

struct Tandem {
  uint64_t key[server_count + 1];
  Server server[server_count];
  uint32_t source_x = next(12345);
  uint64_t to_emit;
  uint64_t count = 0, total = 0, transitions = 0;

  explicit Tandem(uint64_t jobs) : to_emit(jobs) {
    for (unsigned i = 0; i < server_count; ++i) {
      server[i].x = next(1000 + i);
      server[i].service = 1 + server[i].x % 1800;
      key[i] = never;
    }
    schedule_source(0);
  }

  void schedule_source(uint64_t now) {
    key[source_index] = to_emit ? (now + 1 + source_x % 2000) << 4 | source_index : never;
  }

  // If no service starts, the server's key becomes `otherwise`.
  void start_service_if(bool start, unsigned i, uint64_t now, uint64_t otherwise) {
    Server& s = server[i];
    key[i] = select(start, (now + s.service) << 4 | i, otherwise);
    s.x = select(start, next(s.x), s.x);
    s.service = 1 + s.x % 1800;
  }

  void arrive(unsigned i, uint64_t birth, uint64_t now) {
    bool idle = server[i].jobs.empty();
    server[i].jobs.push(birth);
    start_service_if(idle, i, now, key[i]);
  }

  uint64_t earliest() const {
    return min(min(min(min(key[0], key[1]), min(key[2], key[3])), min(min(key[4], key[5]), min(key[6], key[7]))),
               key[8]);
  }

  void run() {
    for (uint64_t k; (k = earliest()) != never; transitions += 2) {
      uint64_t now = k >> 4;
      unsigned i = k & 15;
      if (i == source_index) {
        --to_emit;
        source_x = next(source_x);
        schedule_source(now);
        arrive(0, now, now);
        continue;
      }
      uint64_t birth = server[i].jobs.pop();
      start_service_if(!server[i].jobs.empty(), i, now, never);
      if (i + 1 < server_count) {
        arrive(i + 1, birth, now);
      } else {
        ++count;
        total += now - birth;
      }
    }
  }
};

double seconds() { return double(std::clock()) / CLOCKS_PER_SEC; }  // CPU time

}  // namespace

int main(int argc, char** argv) {
  double t0 = seconds();
  Tandem model(argc > 1 ? std::atoll(argv[1]) : 2000000);
  double t1 = seconds();
  model.run();
  double t2 = seconds();
  std::printf("%lu %lu\n", model.count, model.total);
  std::fprintf(stderr, "build=%.6f sim=%.6f transitions=%lu\n", t1 - t0, t2 - t1, model.transitions);
}
