// life: event-driven Game of Life on a side x side torus. SystemC baseline.
// Usage: life [side=512] [horizon=500]            Build: g++ -std=c++17 -O3 life.cpp -lsystemc
//
// One SC_METHOD and one sc_event per cell. Flips and messages happen in the evaluate phase. Each
// cell's state is a primitive channel, so a touched cell decides once, in the update phase, whether
// it is pending. Every pending cell fires on the very next tick, so nothing is ever cancelled.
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

uint64_t flips = 0, externals = 0;

struct State : sc_prim_channel {
  bool alive = false, has_input = false;
  int neighbours = 0;
  sc_event due;

  State() : sc_prim_channel("state") {}
  void schedule() { due.notify(sc_time::from_value(1)); }
  void flip() {
    alive = !alive;
    request_update();
  }
  void receive(int value) {
    neighbours += value;
    has_input = true;
    request_update();
  }
  void update() override {
    externals += has_input;
    has_input = false;
    if ((neighbours == 3 || (alive && neighbours == 2)) != alive) schedule();
  }
};

struct Cell : sc_module {
  State* neighbour[8] = {};
  State state;
  bool seeded;

  SC_HAS_PROCESS(Cell);
  Cell(const sc_module_name&, bool pending) : seeded(pending) {
    SC_METHOD(fire);
    sensitive << state.due;
    dont_initialize();
  }
  void start_of_simulation() override {
    if (seeded) state.schedule();
  }
  void fire() {
    ++flips;
    state.flip();
    for (State* to : neighbour) to->receive(state.alive ? 1 : -1);
  }
};

double seconds() { return double(std::clock()) / CLOCKS_PER_SEC; }  // CPU time

}  // namespace

int sc_main(int argc, char** argv) {
  int n = argc > 1 ? std::atoi(argv[1]) : 512;
  uint64_t horizon = argc > 2 ? std::atoll(argv[2]) : 500;
  double t0 = seconds();
  std::vector<Cell*> cell;  // never freed: teardown is not part of the measurement
  cell.reserve(n * n);
  for (int k = 0; k < n * n; ++k) cell.push_back(new Cell(("c" + std::to_string(k)).c_str(), mix(k) % 100 < 35));
  for (int k = 0; k < n * n; ++k) {
    State** to = cell[k]->neighbour;
    for (int dr = -1; dr <= 1; ++dr)
      for (int dc = -1; dc <= 1; ++dc)
        if (dr || dc) *to++ = &cell[(k / n + dr + n) % n * n + (k % n + dc + n) % n]->state;
  }
  sc_start(SC_ZERO_TIME);  // elaboration counts as construction
  double t1 = seconds();
  sc_start(sc_time::from_value(horizon + 1));  // sc_start's limit is exclusive
  double t2 = seconds();
  uint64_t alive = 0;
  for (const Cell* c : cell) alive += c->state.alive;
  std::printf("%lu %lu\n", alive, flips);
  std::fprintf(stderr, "build=%.6f sim=%.6f transitions=%lu\n", t1 - t0, t2 - t1, flips + externals);
  return 0;
}
