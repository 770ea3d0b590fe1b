// torus: a closed queueing network on a side x side torus. SystemC baseline.
// Usage: torus [side=256] [horizon=120000000]     Build: g++ -std=c++17 -O3 torus.cpp -lsystemc
//
// One SC_METHOD and one sc_event per node. A job is passed by a direct call on the neighbour, so
// it costs no delta cycle. One tick is one unit of the time resolution.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <systemc>
#include <vector>

#include "../baseline/lehmer.h"

using namespace sc_core;

namespace {

struct Node : sc_module {
  Node* neighbour[4] = {};
  uint32_t x, jobs = 2, served = 0;
  sc_event done;

  SC_HAS_PROCESS(Node);
  Node(const sc_module_name&, uint32_t seed) : x(seed) {
    SC_METHOD(complete);
    sensitive << done;
    dont_initialize();
  }
  void start_of_simulation() override { start_service(); }
  void start_service() {
    x = next(x);
    done.notify(sc_time::from_value(1 + x % 1000000));
  }
  void arrive() {
    if (jobs++ == 0) start_service();
  }
  void complete() {
    Node* to = neighbour[x % 4];
    ++served;
    if (--jobs) start_service();
    to->arrive();
  }
};

double seconds() { return double(std::clock()) / CLOCKS_PER_SEC; }  // CPU time

}  // namespace

int sc_main(int argc, char** argv) {
  int n = argc > 1 ? std::atoi(argv[1]) : 256;
  uint64_t horizon = argc > 2 ? std::atoll(argv[2]) : 120000000;
  double t0 = seconds();
  std::vector<Node*> node;  // never freed: teardown is not part of the measurement
  node.reserve(n * n);
  for (int k = 0; k < n * n; ++k) node.push_back(new Node(("n" + std::to_string(k)).c_str(), mix(k)));
  auto at = [&](int r, int c) { return node[(r + n) % n * n + (c + n) % n]; };
  for (int r = 0; r < n; ++r)
    for (int c = 0; c < n; ++c) {
      Node** to = at(r, c)->neighbour;
      to[0] = at(r - 1, c);
      to[1] = at(r, c + 1);
      to[2] = at(r + 1, c);
      to[3] = at(r, c - 1);
    }
  sc_start(SC_ZERO_TIME);  // elaboration counts as construction
  double t1 = seconds();
  sc_start(sc_time::from_value(horizon + 1));  // sc_start's limit is exclusive
  double t2 = seconds();
  uint64_t served = 0, weighted = 0;
  for (uint64_t k = 0; k < node.size(); ++k) {
    served += node[k]->served;
    weighted += node[k]->served * (k + 1);
  }
  std::printf("%lu %lu\n", served, weighted);
  std::fprintf(stderr, "build=%.6f sim=%.6f transitions=%lu\n", t1 - t0, t2 - t1, 2 * served);
  return 0;
}
