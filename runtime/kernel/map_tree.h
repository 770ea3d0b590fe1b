// A map as an AVL tree (map_nodes.h). Nothing here compares a key.
//
// Invariant: each node knows its parent and its height, and the heights of its two subtrees differ by at most 1.
// The header is the root's parent and every missing child, so neither is a special case; its own `up` means nothing.
#pragma once

#include <algorithm>

#include "runtime/kernel/map_nodes.h"

namespace devs {

class MapTree {
 public:
  MapTree(Buffer* buffer, std::size_t stride) : slots_(buffer->slots()), stride_(stride) {}

  MapNode& node(std::uint32_t number) const { return *reinterpret_cast<MapNode*>(slots_ + number * stride_); }

  void attach(std::uint32_t fresh, std::uint32_t parent, std::uint32_t side) const {
    node(fresh) = {{no_node, no_node}, parent, 1};
    node(parent).down[side] = fresh;
    rebalance_from(parent);
  }

  void detach(std::uint32_t gone) const {
    std::uint32_t leaving = gone;
    if (node(gone).down[0] != no_node && node(gone).down[1] != no_node) {
      leaving = node(gone).down[1];
      while (node(leaving).down[0] != no_node) leaving = node(leaving).down[0];
    }
    const std::uint32_t parent = node(leaving).up;
    replace(leaving, node(leaving).down[0] | node(leaving).down[1]);
    if (leaving != gone) renumber(gone, leaving);
    rebalance_from(parent == gone ? leaving : parent);
  }

  // A node that is not in the tree takes the place of one that is.
  void renumber(std::uint32_t old, std::uint32_t fresh) const {
    node(fresh) = node(old);
    replace(old, fresh);
    for (const std::uint32_t child : node(fresh).down) node(child).up = fresh;
  }

 private:
  std::uint32_t height(std::uint32_t top, int side) const { return node(node(top).down[side]).rank; }

  void measure(std::uint32_t top) const { node(top).rank = 1 + std::max(height(top, 0), height(top, 1)); }

  void adopt(std::uint32_t parent, int side, std::uint32_t child) const {
    node(parent).down[side] = child;
    node(child).up = parent;
  }

  // In its parent.
  void replace(std::uint32_t old, std::uint32_t fresh) const {
    const std::uint32_t parent = node(old).up;
    adopt(parent, node(parent).down[1] == old ? 1 : 0, fresh);
  }

  std::uint32_t lift(std::uint32_t top, int side) const {
    const std::uint32_t child = node(top).down[side];
    replace(top, child);
    adopt(top, side, node(child).down[1 - side]);
    adopt(child, 1 - side, top);
    measure(top);
    measure(child);
    return child;
  }

  // Up to the first subtree whose height stays as it was.
  void rebalance_from(std::uint32_t top) const {
    for (; top != no_node; top = node(top).up) {
      const std::uint32_t before = node(top).rank;
      const std::uint32_t left = height(top, 0);
      const std::uint32_t right = height(top, 1);
      node(top).rank = 1 + std::max(left, right);
      if (left > right + 1 || right > left + 1) {
        const int tall = right > left ? 1 : 0;
        const std::uint32_t child = node(top).down[tall];
        if (height(child, 1 - tall) > height(child, tall)) lift(child, 1 - tall);
        top = lift(top, tall);
      }
      if (node(top).rank == before) return;
    }
  }

  char* slots_;
  std::size_t stride_;
};

}  // namespace devs
