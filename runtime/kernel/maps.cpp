// Ordered maps: AVL trees whose nodes fill the first slots of one buffer, so that a copy is one memcpy. Generated code
// searches them, with the comparison of its own keys. Nothing here that it calls compares a key.
//
// Invariant: each node knows its parent and its height, and the heights of its two subtrees differ by at most 1.
#include <algorithm>
#include <cstring>

#include "runtime/kernel/values.h"

namespace devs {
namespace {

// The map has a buffer of its own.
class Tree {
 public:
  Tree(Ref& map, const TypeInfo* type) : map_(map), slots_(map.buffer->slots()), stride_(slot_size(type)) {}

  MapNode& node(std::uint32_t number) const { return *reinterpret_cast<MapNode*>(slots_ + number * stride_); }
  char* key(std::uint32_t number) const { return slots_ + number * stride_ + sizeof(MapNode); }

  void attach(std::uint32_t fresh, std::uint32_t parent, bool to_right) {
    node(fresh) = {{no_node, no_node}, parent, 1};
    (parent == no_node ? map_.head : node(parent).child[to_right ? 1 : 0]) = fresh;
    rebalance_from(parent);
  }

  // Its key and value are no longer needed.
  void detach(std::uint32_t gone) {
    if (node(gone).child[0] != no_node && node(gone).child[1] != no_node) {
      std::uint32_t successor = node(gone).child[1];
      while (node(successor).child[0] != no_node) successor = node(successor).child[0];
      std::memcpy(key(gone), key(successor), stride_ - sizeof(MapNode));
      gone = successor;
    }
    const std::uint32_t parent = node(gone).parent;
    replace(gone, node(gone).child[node(gone).child[0] == no_node ? 1 : 0]);
    rebalance_from(parent);
    // The last node fills the hole.
    const std::uint32_t last = --map_.length;
    if (gone == last) return;
    std::memcpy(&node(gone), &node(last), stride_);
    replace(last, gone);
    for (const int side : {0, 1}) adopt(gone, side, node(gone).child[side]);
  }

 private:
  std::uint32_t height(std::uint32_t top, int side) const {
    const std::uint32_t child = node(top).child[side];
    return child == no_node ? 0 : node(child).height;
  }

  void measure(std::uint32_t top) const { node(top).height = 1 + std::max(height(top, 0), height(top, 1)); }

  void adopt(std::uint32_t parent, int side, std::uint32_t child) const {
    node(parent).child[side] = child;
    if (child != no_node) node(child).parent = parent;
  }

  // In its parent.
  void replace(std::uint32_t old, std::uint32_t fresh) const {
    const std::uint32_t parent = node(old).parent;
    if (parent != no_node) return adopt(parent, node(parent).child[1] == old ? 1 : 0, fresh);
    map_.head = fresh;
    if (fresh != no_node) node(fresh).parent = no_node;
  }

  std::uint32_t lift(std::uint32_t top, int side) const {
    const std::uint32_t child = node(top).child[side];
    replace(top, child);
    adopt(top, side, node(child).child[1 - side]);
    adopt(child, 1 - side, top);
    measure(top);
    measure(child);
    return child;
  }

  // Up to the first subtree whose height stays as it was.
  void rebalance_from(std::uint32_t top) const {
    for (; top != no_node; top = node(top).parent) {
      const std::uint32_t before = node(top).height;
      const std::uint32_t left = height(top, 0);
      const std::uint32_t right = height(top, 1);
      node(top).height = 1 + std::max(left, right);
      if (left > right + 1 || right > left + 1) {
        const int tall = right > left ? 1 : 0;
        const std::uint32_t child = node(top).child[tall];
        if (height(child, 1 - tall) > height(child, tall)) lift(child, 1 - tall);
        top = lift(top, tall);
      }
      if (node(top).height == before) return;
    }
  }

  Ref& map_;
  char* slots_;
  std::size_t stride_;
};

struct SearchEnd {
  std::uint32_t node = no_node;
  int order = -1;  // of the key to that node's
};

SearchEnd search(const Ref& map, const TypeInfo* type, const void* key) {
  SearchEnd end;
  for (std::uint32_t next = map.length == 0 ? no_node : map.head; next != no_node && end.order != 0;) {
    const char* node = slot(map, type, next);
    end = {next, devs_compare(type->key, key, node + sizeof(MapNode))};
    next = reinterpret_cast<const MapNode*>(node)->child[end.order > 0 ? 1 : 0];
  }
  return end;
}

bool has_own_room(const Ref& map, Word more) {
  return map.buffer != nullptr && map.buffer->owners == 1 && map.length + more <= Word{map.buffer->mask} + 1;
}

}  // namespace

const void* find_in_map(const Ref& map, const TypeInfo* type, const void* key) {
  const SearchEnd end = search(map, type, key);
  return end.order == 0 ? slot(map, type, end.node) + value_offset(type) : nullptr;
}

void* insert_in_map(Run* run, Ref& map, const TypeInfo* type, const void* key) {
  if (devs_compare(type->key, key, key) != 0) At{run}.fail(Fault::NanKey);
  const SearchEnd end = search(map, type, key);
  if (end.order == 0) return slot(map, type, end.node) + value_offset(type);
  return devs_map_attach(run, nullptr, 0, &map, type, key, end.node, end.order > 0);
}

void* devs_map_attach(DEVS_AT, Ref* map, const TypeInfo* type, const void* key, std::uint32_t parent, bool to_right) {
  if (!has_own_room(*map, 1) || map->length == max_length) devs_reserve(run, self, site, map, type, 1);
  Tree tree(*map, type);
  const std::uint32_t fresh = map->length++;
  tree.attach(fresh, parent, to_right);
  copy_value(type->key, tree.key(fresh), key);
  return std::memset(slot(*map, type, fresh) + value_offset(type), 0, type->element->size);
}

void devs_map_detach(DEVS_AT, Ref* map, const TypeInfo* type, std::uint32_t node, void* removed) {
  if (!has_own_room(*map, 0)) devs_reserve(run, self, site, map, type, 0);
  Tree tree(*map, type);
  std::memcpy(removed, slot(*map, type, node) + value_offset(type), type->element->size);
  if (type->key->managed != 0) release(run, type->key, tree.key(node));
  tree.detach(node);
}

void devs_map_lacks(DEVS_AT, const TypeInfo* type, const void* key) {
  TextBuilder text(run, run->text);
  format_value(sink_into(text), type->key, encode(run, type->key, key), Style::Json, run->model->info.decimals);
  devs_fail(run, self, site, Fault::MissingKey, text_operand(text.c_str()), 0);
}

void devs_map_list(DEVS_AT, const Ref* map, const TypeInfo* type, Ref* list, const TypeInfo* list_type, bool values) {
  *list = {};
  devs_reserve(run, self, site, list, list_type, map->length);
  for_each_node(*map, type, map->head, [&](const char* key, const char* value) {
    copy_value(list_type->element, slot(*list, list_type, list->length++), values ? value : key);
  });
}

}  // namespace devs
