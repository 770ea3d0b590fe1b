// Ordered maps: AVL trees whose nodes fill the first slots of one buffer, so that a copy is one memcpy.
#include <algorithm>
#include <cstring>

#include "runtime/kernel/values.h"

namespace devs {
namespace {

// A task's first word is its age, which no other has.
bool is_ordered_by_an_int(const TypeInfo* key) {
  return key->kind == Kind::Int || key->kind == Kind::Time || key->form == StructForm::Task;
}

class Tree {
 public:
  Tree(const Ref& map, const TypeInfo* type)
      : slots_(map.buffer == nullptr ? nullptr : map.buffer->slots()),
        stride_(slot_size(type)),
        type_(type),
        root_(map.length == 0 ? no_node : map.head) {}

  std::uint32_t root() const { return root_; }
  MapNode& node(std::uint32_t number) const { return *reinterpret_cast<MapNode*>(slots_ + number * stride_); }
  char* key(std::uint32_t number) const { return slots_ + number * stride_ + sizeof(MapNode); }
  char* value(std::uint32_t number) const { return slots_ + number * stride_ + value_offset(type_); }

  // The link that leads to the key's node, or where that would be.
  std::uint32_t& link_to(const void* wanted) {
    std::uint32_t* link = &root_;
    while (*link != no_node) {
      const int found = compare(wanted, *link);
      if (found == 0) break;
      link = &node(*link).child[found > 0 ? 1 : 0];
    }
    return *link;
  }

  // Each returns the new top of the subtree.
  std::uint32_t insert(std::uint32_t top, std::uint32_t fresh) {
    if (top == no_node) return fresh;
    std::uint32_t& child = node(top).child[compare(key(fresh), top) > 0 ? 1 : 0];
    child = insert(child, fresh);
    return balance(top);
  }

  std::uint32_t unlink(std::uint32_t top, std::uint32_t gone) {
    MapNode& here = node(top);
    if (top != gone) {
      std::uint32_t& child = here.child[compare(key(gone), top) > 0 ? 1 : 0];
      child = unlink(child, gone);
      return balance(top);
    }
    if (here.child[0] == no_node || here.child[1] == no_node) return here.child[here.child[0] == no_node ? 1 : 0];
    const std::uint32_t successor = outermost(here.child[1], 0);
    const std::uint32_t right = unlink(here.child[1], successor);
    node(successor) = {{here.child[0], right}, 0};
    return balance(successor);
  }

  std::uint32_t outermost(std::uint32_t top, int side) const {
    while (node(top).child[side] != no_node) top = node(top).child[side];
    return top;
  }

 private:
  int compare(const void* wanted, std::uint32_t number) const {
    if (!is_ordered_by_an_int(type_->key)) return devs_compare(type_->key, wanted, key(number));
    const Int left = *static_cast<const Int*>(wanted);
    const Int right = *reinterpret_cast<const Int*>(key(number));
    return (left > right ? 1 : 0) - (left < right ? 1 : 0);
  }

  Word height(std::uint32_t top, int side) const {
    const std::uint32_t child = node(top).child[side];
    return child == no_node ? 0 : node(child).height;
  }

  void measure(std::uint32_t top) { node(top).height = 1 + std::max(height(top, 0), height(top, 1)); }

  std::uint32_t lift(std::uint32_t top, int side) {
    const std::uint32_t child = node(top).child[side];
    node(top).child[side] = node(child).child[1 - side];
    node(child).child[1 - side] = top;
    measure(top);
    measure(child);
    return child;
  }

  std::uint32_t balance(std::uint32_t top) {
    const int tall = height(top, 1) > height(top, 0) ? 1 : 0;
    if (height(top, tall) <= height(top, 1 - tall) + 1) {
      measure(top);
      return top;
    }
    std::uint32_t& child = node(top).child[tall];
    if (height(child, 1 - tall) > height(child, tall)) child = lift(child, 1 - tall);
    return lift(top, tall);
  }

  char* slots_;
  std::size_t stride_;
  const TypeInfo* type_;
  std::uint32_t root_;
};

std::uint32_t find_node(At at, const Ref& map, const TypeInfo* type, const void* key, bool required) {
  const bool may_hold_nan =
      type->key->kind == Kind::Real || (type->key->kind == Kind::Struct && !is_ordered_by_an_int(type->key));
  if (may_hold_nan && devs_compare(type->key, key, key) != 0) at.fail(Fault::NanKey);
  const std::uint32_t number = Tree(map, type).link_to(key);
  if (number != no_node || !required) return number;
  TextBuilder text(at.run, at.run->text);
  format_value(sink_into(text), type->key, encode(at.run, type->key, key), Style::Json, at.run->model->info.decimals);
  at.fail(Fault::MissingKey, text_operand(text.c_str()));
}

}  // namespace

void* devs_map_find(DEVS_AT, const Ref* map, const TypeInfo* type, const void* key, bool required) {
  const std::uint32_t number = find_node({run, self, site}, *map, type, key, required);
  return number == no_node ? nullptr : Tree(*map, type).value(number);
}

void* devs_map_change(DEVS_AT, Ref* map, const TypeInfo* type, const void* key) {
  devs_reserve(run, self, site, map, type, 0);
  return devs_map_find(run, self, site, map, type, key, true);
}

// A new entry's value is all zeros.
void* devs_map_insert(DEVS_AT, Ref* map, const TypeInfo* type, const void* key) {
  std::uint32_t number = find_node({run, self, site}, *map, type, key, false);
  devs_reserve(run, self, site, map, type, number == no_node ? 1 : 0);
  Tree tree(*map, type);
  if (number == no_node) {
    number = map->length++;
    tree.node(number) = {{no_node, no_node}, 1};
    copy_value(type->key, tree.key(number), key);
    std::memset(tree.value(number), 0, type->element->size);
    map->head = tree.insert(tree.root(), number);
  }
  return tree.value(number);
}

void devs_map_remove(DEVS_AT, Ref* map, const TypeInfo* type, const void* key, void* removed) {
  const std::uint32_t number = find_node({run, self, site}, *map, type, key, true);
  devs_reserve(run, self, site, map, type, 0);
  map->head = Tree(*map, type).unlink(map->head, number);
  Tree tree(*map, type);
  std::memcpy(removed, tree.value(number), type->element->size);
  release(run, type->key, tree.key(number));
  // The last node fills the hole.
  const std::uint32_t last = --map->length;
  if (number == last) return;
  tree.link_to(tree.key(last)) = number;
  std::memcpy(&tree.node(number), &tree.node(last), slot_size(type));
  map->head = tree.root();
}

const void* devs_map_end_key(DEVS_AT, const Ref* map, const TypeInfo* type, bool last) {
  if (map->length == 0) At{run, self, site}.fail(Fault::EmptyMap);
  const Tree tree(*map, type);
  return tree.key(tree.outermost(tree.root(), last ? 1 : 0));
}

void devs_map_list(DEVS_AT, const Ref* map, const TypeInfo* type, Ref* list, const TypeInfo* list_type, bool values) {
  *list = {};
  devs_reserve(run, self, site, list, list_type, map->length);
  for_each_node(*map, type, map->head, [&](const char* key, const char* value) {
    copy_value(list_type->element, slot(*list, list_type, list->length++), values ? value : key);
  });
}

}  // namespace devs
