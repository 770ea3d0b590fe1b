// How a map lies in its buffer: a header in slot 0, and the entries in slots 1..length, in no order.
//
// It starts as a hash table. The first time that anything asks for the order of its keys it becomes an AVL tree, in
// place and for all its owners, and stays one. So does a table whose keys collide, which bounds every operation by
// O(log n), amortised.
#pragma once

#include "runtime/kernel/buffer.h"

namespace devs {

// Each slot starts with this. An entry's then holds the key and the value.
struct MapNode {
  std::uint32_t down[2];  // tree: the children, of which the header's first is the root. Table: two buckets.
  std::uint32_t up;       // tree: the parent. Table: the next in its bucket.
  std::uint32_t rank;     // tree: the height, which is 0 for the header. Table: the hash, and 1 for the header.
};

// The header stands for no entry.
inline constexpr std::uint32_t no_node = 0;

inline std::size_t value_offset(const TypeInfo* map) {
  return sizeof(MapNode) + align_up(map->key->size, sizeof(Word));
}

inline std::size_t node_size(const TypeInfo* map) {
  return value_offset(map) + align_up(map->element->size, sizeof(Word));
}

// A key's hash is the low half of this, taken from 0 over its scalars in order. No result depends on it.
inline Word hash_with(Word hash, Word scalar) {
  const __uint128_t product = __uint128_t{hash ^ scalar ^ 0x243f6a8885a308d3} * 0x9e3779b97f4a7c15;
  return static_cast<Word>(product) ^ static_cast<Word>(product >> 64);
}

}  // namespace devs
