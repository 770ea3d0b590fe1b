// life: event-driven Game of Life on a side x side torus. Hand-specialised baseline.
// Usage: life [side=512] [horizon=500]
//
// Every message is delivered and every transition is run, cell by cell (no bit-parallel tricks).
// The time advance is 1 or infinity, so the schedule is just the list of pending cells. A cell
// only sums its input bag, so a message is added on delivery and no bag is stored.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

#include "lehmer.h"

namespace {

// A cell's state, packed in 16 bits.
using Cell = uint16_t;
constexpr Cell neighbours_mask = 15;  // low bits: the number of live neighbours
constexpr Cell alive_bit = 16;
constexpr Cell border_bit = 32;      // constant: some neighbour is reached by wrapping
constexpr Cell listed_bit = 64;      // already on this tick's active list
constexpr Cell has_input_bit = 128;  // received a message in this tick

// rule(alive, neighbours) != alive, as a truth table indexed by the low five bits of a cell.
constexpr uint32_t pending_table = 1u << 3 | (0x1ffu & ~(1u << 2 | 1u << 3)) << alive_bit;

struct Life {
  uint32_t side;
  std::vector<Cell> cell;
  std::vector<uint32_t> pending, active;  // one spare slot each, for branch-free appends
  size_t n_pending = 0;
  uint64_t flips = 0, externals = 0;

  explicit Life(uint32_t n) : side(n), cell(n * n), pending(n * n + 1), active(n * n + 1) {
    for (uint32_t r = 0, k = 0; r < n; ++r)
      for (uint32_t c = 0; c < n; ++c, ++k) {
        if (r == 0 || c == 0 || r == n - 1 || c == n - 1) cell[k] = border_bit;
        pending[n_pending] = k;
        n_pending += mix(k) % 100 < 35;
      }
  }

  void tick() {
    const uint32_t n = side;
    Cell* const cells = cell.data();
    uint32_t* const list = active.data();
    size_t n_active = 0;
    auto deliver = [&](uint32_t to, int value) {
      Cell c = cells[to];
      list[n_active] = to;
      n_active += !(c & listed_bit);
      cells[to] = (c + value) | listed_bit | has_input_bit;
    };

    // Outputs and internal transitions of the imminent cells.
    for (size_t i = 0; i < n_pending; ++i) {
      uint32_t k = pending[i];
      Cell c = cells[k];
      list[n_active] = k;
      n_active += !(c & listed_bit);
      cells[k] = (c ^ alive_bit) | listed_bit;
      int value = c & alive_bit ? -1 : 1;
      uint32_t up = -n, down = n, left = -1, right = 1;
      if (c & border_bit) {
        if (k < n) up += n * n;
        if (k >= n * n - n) down -= n * n;
        if (k % n == 0) left += n;
        if (k % n == n - 1) right -= n;
      }
      deliver(k + up + left, value);
      deliver(k + up, value);
      deliver(k + up + right, value);
      deliver(k + left, value);
      deliver(k + right, value);
      deliver(k + down + left, value);
      deliver(k + down, value);
      deliver(k + down + right, value);
    }
    flips += n_pending;

    // Finish the transition of every cell that was touched, and reschedule it.
    size_t scheduled = 0, inputs = 0;
    for (size_t i = 0; i < n_active; ++i) {
      uint32_t k = list[i];
      Cell c = cells[k];
      inputs += (c & has_input_bit) != 0;
      cells[k] = c & ~(listed_bit | has_input_bit);
      pending[scheduled] = k;
      scheduled += pending_table >> (c & (alive_bit | neighbours_mask)) & 1;
    }
    n_pending = scheduled;
    externals += inputs;
  }
};

double seconds() { return double(std::clock()) / CLOCKS_PER_SEC; }  // CPU time

}  // namespace

int main(int argc, char** argv) {
  int side = argc > 1 ? std::atoi(argv[1]) : 512;
  long horizon = argc > 2 ? std::atol(argv[2]) : 500;
  if (side < 3 || side > 32768) return std::fputs("side must be in 3..32768\n", stderr), 2;
  double t0 = seconds();
  Life model(side);
  double t1 = seconds();
  for (long now = 1; now <= horizon && model.n_pending; ++now) model.tick();
  double t2 = seconds();
  uint64_t alive = 0;
  for (Cell c : model.cell) alive += (c & alive_bit) != 0;
  std::printf("%lu %lu\n", alive, model.flips);
  std::fprintf(stderr, "build=%.6f sim=%.6f transitions=%lu\n", t1 - t0, t2 - t1, model.flips + model.externals);
}
