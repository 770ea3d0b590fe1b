// As lehmer.devs.
#pragma once
#include <cstdint>

inline uint32_t next(uint32_t x) { return uint64_t{x} * 48271 % 2147483647; }

inline uint32_t mix(uint32_t k) {
  uint32_t x = next(k + 1);
  x = next(x ^ (x >> 13));
  x = next(x ^ (x >> 11));
  return x != 0 ? x : 1;
}
