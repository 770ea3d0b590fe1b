// The operations on maps that are too long or too rare to be inlined. Generated code does its own searches, with the
// hash and the comparison of its own keys.
#include <algorithm>
#include <cstring>

#include "runtime/kernel/checkpoint/format.h"
#include "runtime/kernel/map_table.h"
#include "runtime/kernel/map_tree.h"
#include "runtime/kernel/values.h"

namespace devs {
namespace {

bool is_tree(Buffer* buffer) { return buffer != nullptr && reinterpret_cast<MapNode*>(buffer->slots())->rank == 0; }

const char* key_of(const MapNode& node) { return reinterpret_cast<const char*>(&node + 1); }

// As compiler/codegen/emit/map_search.cpp has it.
Word hash_of(Word hash, const TypeInfo* type, const char* key) {
  switch (type->kind) {
    case Kind::Bool: return hash_with(hash, *reinterpret_cast<const bool*>(key) ? 1 : 0);
    case Kind::Enum: return hash_with(hash, *reinterpret_cast<const std::uint32_t*>(key));
    case Kind::Real: return hash_with(hash, std::bit_cast<Word>(*reinterpret_cast<const double*>(key) + 0.0));
    case Kind::String: {
      const auto& text = *reinterpret_cast<const Ref*>(key);
      return hash_with(hash, devs_digest_text(text.buffer, text.length));
    }
    case Kind::Struct:
      for (const FieldInfo& field : type->fields) hash = hash_of(hash, field.type, key + field.offset);
      return hash;
    case Kind::List:
    case Kind::Map: return hash;
    case Kind::Int:
    case Kind::Time: break;
  }
  return hash_with(hash, *reinterpret_cast<const Word*>(key));
}

struct SearchEnd {
  std::uint32_t node = no_node;
  std::uint32_t way = 0;  // with `node`, as devs_map_attach takes them
  bool found = false;
};

SearchEnd search_tree(const MapTree& tree, const TypeInfo* key_type, const char* key) {
  SearchEnd end;
  for (std::uint32_t next = tree.node(no_node).down[0]; next != no_node && !end.found;) {
    const int order = devs_compare(key_type, key, key_of(tree.node(next)));
    end = {next, order > 0 ? 1U : 0U, order == 0};
    next = tree.node(next).down[end.way];
  }
  return end;
}

SearchEnd search(const Ref& map, const TypeInfo* type, const char* key) {
  if (is_tree(map.buffer)) return search_tree({map.buffer, node_size(type)}, type->key, key);
  const auto hash = static_cast<std::uint32_t>(hash_of(0, type->key, key));
  if (map.buffer == nullptr) return {no_node, hash};
  const MapTable table(map.buffer, node_size(type));
  std::uint32_t node = table.bucket(hash);
  while (node != no_node && devs_compare(type->key, key, key_of(table.node(node))) != 0) node = table.node(node).up;
  return {node, hash, node != no_node};
}

// The last entry fills the hole.
void remove(const auto& form, std::uint32_t gone, std::uint32_t last, std::size_t stride) {
  form.detach(gone);
  if (gone == last) return;
  form.renumber(last, gone);
  std::memcpy(&form.node(gone) + 1, &form.node(last) + 1, stride - sizeof(MapNode));
}

}  // namespace

void reserve_map(At at, Ref& map, const TypeInfo* type, Word more) {
  if (map.buffer != nullptr && map.buffer->owners == 1 && map.length + more <= map.buffer->mask) return;
  const std::size_t stride = node_size(type);
  Buffer* old = std::exchange(map.buffer, new_buffer(at, std::bit_ceil(1 + map.length + more), stride));
  if (old != nullptr) std::memcpy(map.buffer->slots(), old->slots(), (1 + Word{map.length}) * stride);
  if (!is_tree(old)) MapTable(map.buffer, stride).rebuild(map.length);
  if (old != nullptr) leave_buffer(at.run, old, map, type);
}

const void* find_in_map(const Ref& map, const TypeInfo* type, const char* key) {
  const SearchEnd end = search(map, type, key);
  return end.found ? map_node(map, type, end.node) + value_offset(type) : nullptr;
}

void* insert_in_map(Run* run, Ref& map, const TypeInfo* type, const char* key) {
  if (devs_compare(type->key, key, key) != 0) At{run}.fail(Fault::NanKey);
  const SearchEnd end = search(map, type, key);
  if (end.found) return map_node(map, type, end.node) + value_offset(type);
  devs_reserve(run, nullptr, 0, &map, type, 1);
  char* node = slot(map, type, map.length);
  copy_value(type->key, node + sizeof(MapNode), key);
  devs_map_attach(&map, type, end.node, end.way);
  return std::memset(node + value_offset(type), 0, type->element->size);
}

Word devs_digest_text(Buffer* buffer, std::uint32_t length) {
  return length == 0 ? 0 : digest_of({buffer->slots(), length});
}

void devs_map_order(Buffer* buffer, std::uint32_t length, const TypeInfo* type) {
  if (is_tree(buffer)) return;
  const MapTree tree(buffer, node_size(type));
  tree.node(no_node) = {};
  for (std::uint32_t number = 1; number <= length; ++number) {
    const SearchEnd end = search_tree(tree, type->key, key_of(tree.node(number)));
    tree.attach(number, end.node, end.way);
  }
}

void devs_map_attach(Ref* map, const TypeInfo* type, std::uint32_t parent, std::uint32_t way) {
  const std::uint32_t fresh = ++map->length;
  if (is_tree(map->buffer)) return MapTree(map->buffer, node_size(type)).attach(fresh, parent, way);
  const MapTable table(map->buffer, node_size(type));
  table.attach(fresh, way);
  if (table.is_crowded(fresh)) devs_map_order(map->buffer, map->length, type);
}

void devs_map_detach(Ref* map, const TypeInfo* type, std::uint32_t node) {
  const std::size_t stride = node_size(type);
  const std::uint32_t last = map->length--;
  if (is_tree(map->buffer)) return remove(MapTree(map->buffer, stride), node, last, stride);
  remove(MapTable(map->buffer, stride), node, last, stride);
}

void devs_map_lacks(DEVS_AT, const TypeInfo* type, const void* key) {
  TextBuilder text(run, run->text);
  format_value(sink_into(text), type->key, encode(run, type->key, key), Style::Json, run->model->info.decimals);
  devs_fail(run, self, site, Fault::MissingKey, text_operand(text.c_str()), 0);
}

void devs_map_list(DEVS_AT, const Ref* map, const TypeInfo* type, Ref* list, const TypeInfo* list_type, bool values) {
  *list = {};
  devs_reserve(run, self, site, list, list_type, map->length);
  for_each_entry(*map, type, [&](const char* key, const char* value) {
    copy_value(list_type->element, slot(*list, list_type, list->length++), values ? value : key);
  });
}

}  // namespace devs
