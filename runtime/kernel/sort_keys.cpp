#include "runtime/kernel/sort_keys.h"

#include <algorithm>
#include <utility>

namespace devs {
namespace {

constexpr std::size_t few_keys = 12;
constexpr int most_slot_bits = 10;

// An insertion sort in which the commonest case, two keys the wrong way round, takes no branch.
void sort_nearby(const Key* keys, std::size_t count, Key* sorted) {
  Key high = keys[0];
  for (std::size_t index = 1; index < count; ++index) {
    const Key low = std::min(keys[index], high);
    high ^= keys[index] ^ low;
    Key* place = sorted + index - 1;
    for (; place[-1] > low; --place) *place = place[-1];
    *place = low;
  }
  sorted[count - 1] = high;
}

// Deals the keys into `dealt` by their leading bits, so that none is more than a few places from its own.
void deal(Key* keys, std::size_t count, Key* dealt) {
  Key least = never;
  Key most = 0;
  for (const Key key : Span<Key>{keys, count}) {
    least = std::min(least, key);
    most = std::max(most, key);
  }
  const int slot_bits = std::min(static_cast<int>(std::bit_width(count)), most_slot_bits);
  const int shift = std::max(static_cast<int>(std::bit_width(most - least)) - slot_bits, 0);
  const std::size_t slots = ((most - least) >> shift) + 1;
  std::uint32_t places[std::size_t{1} << most_slot_bits];
  std::fill_n(places, slots, 0);
  for (const Key key : Span<Key>{keys, count}) ++places[(key - least) >> shift];
  std::uint32_t total = 0;
  std::uint32_t any_size = 0;
  for (std::size_t slot = 0; slot < slots; ++slot) {
    any_size |= places[slot];
    total += std::exchange(places[slot], total);
  }
  for (const Key key : Span<Key>{keys, count}) dealt[places[(key - least) >> shift]++] = key;
  if (any_size <= few_keys || shift == 0) return;
  for (std::size_t slot = 0, start = 0; slot < slots; start = places[slot++]) {
    const std::size_t size = places[slot] - start;
    if (size <= few_keys) continue;
    std::copy_n(dealt + start, size, keys + start);
    deal(keys + start, size, dealt + start);
  }
}

}  // namespace

void sort_keys(Key* unsorted, std::size_t count, Key* sorted) {
  if (count > few_keys) deal(unsorted, count, sorted);
  sort_nearby(count > few_keys ? sorted : unsorted, count, sorted);
}

}  // namespace devs
