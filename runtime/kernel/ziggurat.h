// Exponential and normal draws for the streams of processes: Marsaglia and Tsang, "The Ziggurat Method for Generating
// Random Variables" (2000), with the layer and the position taken from separate bits, as Doornik (2005) advises.
// Every bit that comes out of this file is a promise to users.
#pragma once

#include "runtime/kernel/portable_math.h"

namespace devs::ziggurat {

inline constexpr int layers = 256;

// Layer i spans 0..x[i] across and y[i]..y[i + 1] upward, and all have the same area. Left of x[i + 1] it lies wholly
// under the density. Layer 0 is widened to stand for the tail beyond x[1] as well.
struct Table {
  double x[layers + 1];
  double y[layers + 1];
};

constexpr Table make_table(double tail, double area, auto density, auto inverse) {
  Table table{{area / density(tail), tail}, {0, density(tail)}};
  for (int layer = 2; layer < layers; ++layer) {
    table.y[layer] = table.y[layer - 1] + area / table.x[layer - 1];
    table.x[layer] = inverse(table.y[layer]);
  }
  table.y[layers] = 1;
  return table;
}

// Newton's method, since the built-in is no constant expression. The argument is below 16.
constexpr double square_root(double square) {
  double root = 4;
  for (int turn = 0; turn < 12; ++turn) root = (root + square / root) / 2;
  return root;
}

constexpr double falling(double x) { return portable::exp(-x); }
constexpr double bell(double x) { return portable::exp(-x * x / 2); }

inline constexpr Table exponential_table =
    make_table(7.69711747013104972, 3.949659822581557e-3, falling, [](double y) { return -portable::log(y); });
inline constexpr Table normal_table = make_table(3.6541528853610088, 4.928673233974655e-3, bell,
                                                 [](double y) { return square_root(-2 * portable::log(y)); });

inline double fraction(Word bits) { return static_cast<double>(static_cast<Int>(bits >> 11)) * 0x1p-53; }
inline int layer_of(Word bits) { return static_cast<int>(bits % layers); }
inline double position(const Table& table, Word bits) { return fraction(bits) * table.x[layer_of(bits)]; }
inline bool is_inside(const Table& table, Word bits) { return position(table, bits) < table.x[layer_of(bits) + 1]; }
inline double height(const Table& table, int layer, Word bits) {
  return table.y[layer] + (table.y[layer + 1] - table.y[layer]) * fraction(bits);
}

[[gnu::noinline]] double exponential_at_edge(auto at, Word bits) {
  const Table& table = exponential_table;
  // The tail is the whole distribution again, moved along.
  for (double passed = 0;; bits = at.bits()) {
    const double x = position(table, bits);
    if (is_inside(table, bits)) return passed + x;
    if (layer_of(bits) == 0) {
      passed += table.x[1];
    } else if (height(table, layer_of(bits), at.bits()) < falling(x)) {
      return passed + x;
    }
  }
}

double exponential(auto& at) {
  const Word bits = at.bits();
  if (is_inside(exponential_table, bits)) [[likely]]
    return position(exponential_table, bits);
  return exponential_at_edge(at, bits);
}

[[gnu::noinline]] double half_normal_at_edge(auto at, Word bits) {
  const Table& table = normal_table;
  for (;; bits = at.bits()) {
    const double x = position(table, bits);
    if (is_inside(table, bits)) return x;
    if (layer_of(bits) == 0) break;
    if (height(table, layer_of(bits), at.bits()) < bell(x)) return x;
  }
  for (;;) {
    const double beyond = exponential(at) / table.x[1];
    if (2 * exponential(at) > beyond * beyond) return table.x[1] + beyond;
  }
}

double normal(auto& at) {
  const Word bits = at.bits();
  const double size = is_inside(normal_table, bits) ? position(normal_table, bits) : half_normal_at_edge(at, bits);
  return std::bit_cast<double>(std::bit_cast<Word>(size) | (bits & layers) << 55);
}

}  // namespace devs::ziggurat
