// sparse: pulses on a random graph, with lifetimes from 1 to 10^9 ticks. Hand-specialised baseline.
// Usage: sparse [nodes=50000] [horizon=2000000000]      (33 <= nodes <= 65536)
//
// Every event is processed in global time order, ties by index as in classic DEVS. An event is one
// word, (time << 16 | index), in a two-level wheel that is sized for this model's lifetimes and
// density. A cancelled event stays where it is, and is skipped when its word is not its node's.
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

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

uint64_t lifetime(uint32_t x) {
  static constexpr std::array<uint64_t, 9> decades = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
  return decades[x % 9] * (1024 + (x >> 8) % 9216) >> 10;
}

// Time is cut into books, and the current book into pages. Only the current page is sorted, latest first.
class Wheel {
 public:
  void schedule(uint64_t key) {
    if (key >> page_shift == page_) return insert(key);
    const uint64_t page = (key >> page_shift) % pages, book = pages + (key >> book_shift) % books;
    const uint64_t in_this_book = -uint64_t{key >> book_shift == page_ / pages};  // a mask: a branch would mispredict
    bins_[book ^ ((page ^ book) & in_this_book)].push_back(key);
  }

  // Calls fire(key) for every live key up to `last`, in order, and prefetch(key) a little earlier.
  template <class Live, class Fire, class Prefetch>
  void run(uint64_t last, Live live, Fire fire, Prefetch prefetch) {
    for (; page_ << page_shift <= last; ++page_) {
      if (page_ % pages == 0) open_book(live);
      std::vector<uint64_t>& page = bins_[page_ % pages];
      for (const uint64_t key : page) {
        prefetch(key);
        insert(key);
      }
      page.clear();
      while (!current_.empty()) {
        const uint64_t key = current_.back();
        if (key > last) return;
        current_.pop_back();
        if (live(key)) fire(key);
      }
    }
  }

 private:
  static constexpr uint32_t pages = 2048, books = 256, page_shift = 16 + 11, book_shift = page_shift + 11;
  static_assert((uint64_t{books - 1} << (book_shift - 16)) > 1000000000, "the wheel must span the longest lifetime");

  void insert(uint64_t key) {
    current_.push_back(key);
    size_t hole = current_.size() - 1;
    for (; hole > 0 && current_[hole - 1] < key; --hole) current_[hole] = current_[hole - 1];
    current_[hole] = key;
  }

  template <class Live>
  void open_book(Live live) {
    std::vector<uint64_t>& book = bins_[pages + page_ / pages % books];
    size_t kept = 0;
    for (const uint64_t key : book) {
      book[kept] = key;
      kept += live(key);
    }
    for (size_t i = 0; i < kept; ++i) bins_[(book[i] >> page_shift) % pages].push_back(book[i]);
    book.clear();
  }

  uint64_t page_ = 0;
  std::vector<uint64_t> current_;
  std::array<std::vector<uint64_t>, pages + books> bins_;  // the current book's pages, then the books
};

struct Node {
  uint64_t key;
  uint32_t x, fired;
};

struct Sparse {
  std::vector<Node> nodes;
  std::vector<uint8_t> charges;  // apart, because most pulses touch nothing else
  std::vector<uint32_t> first_edges;
  std::vector<uint16_t> targets;
  Wheel wheel;

  explicit Sparse(uint32_t size) : nodes(size), charges(size), first_edges(size + 1) {
    for (uint32_t k = 0; k < size; ++k) {
      const uint32_t degree = 32 / (1 + mix(k) % 32), slice = (size - 1) / degree;
      for (uint32_t edge = 0; edge < degree; ++edge) {
        targets.push_back((k + 1 + edge * slice + mix(size + 32 * k + edge) % slice) % size);
      }
      first_edges[k + 1] = targets.size();
      nodes[k].x = mix(k);
    }
  }

  void restart(uint32_t k, uint64_t now) {
    Node& node = nodes[k];
    node.x = next(node.x);
    node.key = (now + lifetime(node.x)) << 16 | k;
    wheel.schedule(node.key);
  }

  void fire(uint32_t k, uint64_t now) {
    const uint32_t amount = 1 + nodes[k].x % 16;
    ++nodes[k].fired;
    restart(k, now);
    // Overflowing targets are gathered without a branch, which could not be predicted.
    std::array<uint16_t, 32> full;
    uint32_t count = 0;
    uint8_t* const charge = charges.data();
    const uint16_t* const end = targets.data() + first_edges[k + 1];
    for (const uint16_t* to = targets.data() + first_edges[k]; to != end; ++to) {
      const uint32_t sum = charge[*to] + amount, over = sum / 256;
      full[count] = *to;
      count += over;
      charge[*to] = sum & (over - 1);
    }
    for (uint32_t i = 0; i < count; ++i) restart(full[i], now);
  }

  void run(uint64_t horizon) {
    for (uint32_t k = 0; k < nodes.size(); ++k) restart(k, 0);
    wheel.run(
        horizon << 16 | 0xffff, [this](uint64_t key) { return nodes[key & 0xffff].key == key; },
        [this](uint64_t key) { fire(key & 0xffff, key >> 16); },
        [this](uint64_t key) {
          __builtin_prefetch(&nodes[key & 0xffff]);
          __builtin_prefetch(&targets[first_edges[key & 0xffff]]);
        });
  }
};

}  // namespace

int main(int argc, char** argv) {
  const int size = argc > 1 ? std::atoi(argv[1]) : 50000;
  if (size < 33 || size > 65536) return std::fputs("nodes must be in 33..65536\n", stderr), 2;
  Sparse model(size);
  model.run(argc > 2 ? std::atoll(argv[2]) : 2000000000);
  uint64_t fired = 0, weighted = 0;
  for (uint64_t k = 0; k < model.nodes.size(); ++k) {
    fired += model.nodes[k].fired;
    weighted += (model.nodes[k].fired + model.charges[k]) * (k + 1);
  }
  std::printf("%lu %lu\n", fired, weighted);
}
