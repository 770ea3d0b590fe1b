// A map as a hash table (map_nodes.h). Nothing here compares a key.
//
// Invariant: each entry is in the chain of bucket `hash % 2` of slot `hash / 2 & mask`. Slots that hold no entry have
// buckets too, so there are at least two for each entry.
#pragma once

#include <utility>

#include "runtime/kernel/map_nodes.h"

namespace devs {

class MapTable {
 public:
  MapTable(Buffer* buffer, std::size_t stride) : slots_(buffer->slots()), mask_(buffer->mask), stride_(stride) {}

  MapNode& node(std::uint32_t number) const { return *reinterpret_cast<MapNode*>(slots_ + number * stride_); }
  std::uint32_t& bucket(std::uint32_t hash) const { return node(hash / 2 & mask_).down[hash % 2]; }

  // From the hashes of the entries.
  void rebuild(std::uint32_t length) const {
    for (Word number = 0; number <= mask_; ++number) node(number).down[0] = node(number).down[1] = no_node;
    node(no_node).rank = 1;
    for (std::uint32_t number = 1; number <= length; ++number) attach(number, node(number).rank);
  }

  void attach(std::uint32_t fresh, std::uint32_t hash) const {
    node(fresh).rank = hash;
    node(fresh).up = std::exchange(bucket(hash), fresh);
  }

  void detach(std::uint32_t gone) const { link_to(gone) = node(gone).up; }

  // A node that is not in the table takes the place of one that is.
  void renumber(std::uint32_t old, std::uint32_t fresh) const {
    link_to(old) = fresh;
    node(fresh).up = node(old).up;
    node(fresh).rank = node(old).rank;
  }

  // Whether so many follow this node in its bucket that chance cannot be the reason.
  bool is_crowded(std::uint32_t number) const {
    constexpr int longest_chain = 16;
    int length = 0;
    for (; number != no_node; number = node(number).up) ++length;
    return length > longest_chain;
  }

 private:
  std::uint32_t& link_to(std::uint32_t number) const {
    std::uint32_t* link = &bucket(node(number).rank);
    while (*link != number) link = &node(*link).up;
    return *link;
  }

  char* slots_;
  std::uint32_t mask_;
  std::size_t stride_;
};

}  // namespace devs
