// The schedule of a small network: a key for each timed component, whose minimum is taken without a branch.
#pragma once

#include <algorithm>

#include "runtime/kernel/compiled_model.h"

namespace devs {

// A key is a due time above a slot, so that one minimum finds both. Later times than fit share one key with `never`.
struct Scan {
  static constexpr std::size_t most_ungrouped = 16;
  static constexpr std::size_t group_size = 8;
  static constexpr std::size_t most_groups = max_scan_size / group_size;

  static Word slot_bits(const Plan& plan) { return std::bit_width((plan.scan_size - 1) % max_scan_size); }

  void clear() {
    bound = never;
    std::ranges::fill(group_bounds, never);
    std::ranges::fill(keys, never);
  }

  [[gnu::always_inline]] void set(const Plan& plan, Word slot, Word due) {
    const Word key = due < never >> slot_bits(plan) ? due << slot_bits(plan) | slot : never;
    keys[slot] = key;
    bound = std::min(bound, key);
    if (plan.scan_size > most_ungrouped)
      group_bounds[slot / group_size] = std::min(group_bounds[slot / group_size], key);
  }

  // No key is below these. Each is the least key, unless that one has since been put off.
  Word bound;
  Word group_bounds[most_groups];
  Word keys[max_scan_size];
};

}  // namespace devs
