// devstone: the DEVStone benchmark with zero delays. Hand-specialised baseline.
// Usage: devstone [LI|HI|HO|HOmod] [width] [depth]   (400x400, 300x300, 300x300, 40x40)
//
// The hierarchy is flattened while it is built, into one array of receivers per sender. Then every
// Parallel DEVS step is run: each message is delivered and each transition is executed. The time
// advance is 0 or infinity, so the schedule is just the list of imminent atomics. An atomic only
// counts its input bag, so a bag is a counter and carries no payload.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <vector>

namespace {

using Ids = std::vector<uint32_t>;

struct Atomic {
  uint32_t internals = 0, externals = 0, messages = 0;
};

struct DevStone {
  Ids first = {0};  // atomic a sends to receiver[first[a] .. first[a + 1])
  Ids receiver;
  Ids seeded;  // the atomics that the input event reaches
  std::vector<Atomic> atomic;

  DevStone(const std::string& type, uint32_t width, uint32_t depth) {
    seeded.push_back(add({}));  // the innermost atomic
    if (type == "HOmod")
      build_homod(width, depth);
    else
      build_rows(width, depth, type != "LI");
    atomic.resize(first.size() - 1);
  }

  uint32_t add(const Ids& receivers) {
    receiver.insert(receiver.end(), receivers.begin(), receivers.end());
    return close();
  }
  uint32_t add_sending_to(uint32_t to) {
    receiver.push_back(to);
    return close();
  }
  uint32_t close() {
    first.push_back(receiver.size());
    return first.size() - 2;
  }

  // LI, HI and HO. HO's extra outputs reach no atomic, so once flattened it is the same as HI.
  void build_rows(uint32_t width, uint32_t depth, bool chained) {
    for (uint32_t level = 2; level <= depth; ++level)
      for (uint32_t i = 1; i < width; ++i) {
        uint32_t id = first.size() - 1;
        seeded.push_back(chained && i + 1 < width ? add_sending_to(id + 1) : add({}));
      }
  }

  void build_homod(uint32_t width, uint32_t depth) {
    Ids inner;  // the atomics behind port in2 of the level built last
    for (uint32_t level = 2; level <= depth && width > 1; ++level) {
      Ids top, row;
      for (uint32_t i = 1; i < width; ++i) top.push_back(add(inner));
      for (uint32_t i = 1; i < width; ++i) row.push_back(add(top));
      inner = top;
      while (!row.empty()) {
        inner.push_back(row[0]);
        Ids below;
        for (size_t i = 1; i < row.size(); ++i) below.push_back(add_sending_to(row[i]));
        row.swap(below);
      }
    }
    seeded.insert(seeded.end(), inner.begin(), inner.end());
  }

  void run() {
    Ids bag(atomic.size());
    Ids imminent(atomic.size() + 1), influenced(atomic.size() + 1);  // +1: branch-free append
    size_t n_influenced = 0;
    auto deliver = [&](uint32_t to) {
      influenced[n_influenced] = to;
      n_influenced += bag[to]++ == 0;
    };
    for (uint32_t to : seeded) deliver(to);

    while (n_influenced) {
      // External transitions: each makes its atomic imminent.
      size_t n_imminent = n_influenced;
      imminent.swap(influenced);
      n_influenced = 0;
      for (size_t i = 0; i < n_imminent; ++i) {
        uint32_t a = imminent[i];
        ++atomic[a].externals;
        atomic[a].messages += bag[a];
        bag[a] = 0;
      }
      // The next step's outputs and internal transitions.
      for (size_t i = 0; i < n_imminent; ++i) {
        uint32_t a = imminent[i];
        for (uint32_t e = first[a], end = first[a + 1]; e != end; ++e) deliver(receiver[e]);
        ++atomic[a].internals;
      }
    }
  }
};

double seconds() { return double(std::clock()) / CLOCKS_PER_SEC; }  // CPU time

}  // namespace

int main(int argc, char** argv) {
  std::string type = argc > 1 ? argv[1] : "HI";
  int size = type == "LI" ? 400 : type == "HI" || type == "HO" ? 300 : type == "HOmod" ? 40 : 0;
  int width = argc > 2 ? std::atoi(argv[2]) : size;
  int depth = argc > 3 ? std::atoi(argv[3]) : width;
  if (!size || width < 1 || depth < 1)
    return std::fputs("usage: devstone [LI|HI|HO|HOmod] [width] [depth]\n", stderr), 2;
  double t0 = seconds();
  DevStone model(type, width, depth);
  double t1 = seconds();
  model.run();
  double t2 = seconds();
  uint64_t internals = 0, externals = 0, messages = 0;
  for (const Atomic& a : model.atomic) {
    internals += a.internals;
    externals += a.externals;
    messages += a.messages;
  }
  std::printf("%lu %lu %lu\n", internals, externals, messages);
  std::fprintf(stderr, "build=%.6f sim=%.6f transitions=%lu\n", t1 - t0, t2 - t1, internals + externals);
}
