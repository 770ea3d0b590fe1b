// Works on values in a compiled model's memory, by their TypeInfo.
#pragma once

#include "runtime/kernel/map_nodes.h"
#include "runtime/kernel/services.h"

namespace devs {

inline std::size_t slot_size(const TypeInfo* type) {
  if (type->kind == Kind::Map) return node_size(type);
  return type->kind == Kind::List ? type->element->size : 1;
}

inline char* map_node(const Ref& map, const TypeInfo* type, Word number) {
  return map.buffer->slots() + number * node_size(type);
}

// A list's element, or a map's entry in the order in which they are stored.
inline char* slot(const Ref& ref, const TypeInfo* type, Word index) {
  if (type->kind == Kind::Map) return map_node(ref, type, index + 1);
  return ref.buffer->slots() + ((ref.head + index) & ref.buffer->mask) * type->element->size;
}

// Calls visit(type, place) for what the slots of a list or map hold, if any of it is managed.
template <class Visit>
void for_each_managed(const Ref& ref, const TypeInfo* type, const Visit& visit) {
  const bool keys = type->key != nullptr && type->key->managed != 0;
  const bool elements = type->element != nullptr && type->element->managed != 0;
  for (Word index = 0; (keys || elements) && index < ref.length; ++index) {
    if (keys) visit(type->key, slot(ref, type, index) + sizeof(MapNode));
    if (elements) visit(type->element, slot(ref, type, index) + (type->key != nullptr ? value_offset(type) : 0));
  }
}

// Calls visit(type, ref) for each string, list and map that the value is or holds in its fields.
template <class Visit>
void for_each_ref(const TypeInfo* type, char* value, const Visit& visit) {
  if (type->managed == 0) return;
  if (type->kind != Kind::Struct) return visit(type, *reinterpret_cast<Ref*>(value));
  for (const FieldInfo& field : type->fields) for_each_ref(field.type, value + field.offset, visit);
}

// Of the entries below a node of a tree. Returns what is left of `most`.
template <class Visit>
Word for_each_below(const Ref& map, const TypeInfo* type, std::uint32_t number, const Visit& visit, Word most) {
  if (number == no_node || most == 0) return most;
  char* node = map_node(map, type, number);
  most = for_each_below(map, type, reinterpret_cast<MapNode*>(node)->down[0], visit, most);
  if (most == 0) return 0;
  visit(node + sizeof(MapNode), node + value_offset(type));
  return for_each_below(map, type, reinterpret_cast<MapNode*>(node)->down[1], visit, most - 1);
}

// Calls visit(key, value) in the order of the keys, but no more than `most` times.
template <class Visit>
void for_each_entry(const Ref& map, const TypeInfo* type, const Visit& visit, Word most = never) {
  if (map.length == 0) return;
  devs_map_order(map.buffer, map.length, type);
  for_each_below(map, type, reinterpret_cast<MapNode*>(map.buffer->slots())->down[0], visit, most);
}

// By the key's TypeInfo, where generated code has a search of its own. Each gives the value's place, or null.
const void* find_in_map(const Ref& map, const TypeInfo* type, const char* key);
void* insert_in_map(Run* run, Ref& map, const TypeInfo* type, const char* key);
// devs_reserve, for a map. Its nodes keep their numbers, and it keeps its form.
void reserve_map(At at, Ref& map, const TypeInfo* type, Word more);

inline const char* string_bytes(const Ref& text) { return text.buffer == nullptr ? "" : text.buffer->slots(); }

void* allocate(At at, std::size_t bytes);
Buffer* new_buffer(At at, Word slots, std::size_t slot_bytes);
void free_buffer(Run* run, Buffer* buffer);
// After its bytes have been copied to the buffer of `moved`.
void leave_buffer(Run* run, Buffer* old, const Ref& moved, const TypeInfo* type);
Ref new_string(At at, const char* text, std::size_t length);
void retain(const TypeInfo* type, char* value);
void release(Run* run, const TypeInfo* type, char* value);
void copy_value(const TypeInfo* type, void* to, const void* from);

void reserve(Run* run, Bytes& bytes, std::size_t more);
void append(Run* run, Bytes& bytes, const void* data, std::size_t size);
void encode_string(Run* run, const char* text, std::size_t length, Bytes& out);
void encode(Run* run, const TypeInfo* type, const char* value, Bytes& out, Word most_items = never);
// The wire form, in Run::words, which the next call overwrites.
const Word* encode(Run* run, const TypeInfo* type, const void* value, Word most_items = never);
const Word* decode(Run* run, const TypeInfo* type, const Word* words, char* value);

// Text in one of a run's Bytes, which it empties first.
class TextBuilder {
 public:
  TextBuilder(Run* run, Bytes& bytes) : run_(run), bytes_(bytes) { bytes.size = 0; }

  void append(const char* text, std::size_t length) { devs::append(run_, bytes_, text, length); }
  void append(const char* text) { append(text, __builtin_strlen(text)); }
  std::size_t size() const { return bytes_.size; }
  void truncate(std::size_t size) { bytes_.size = size; }
  const char* c_str() {
    append("", 1);
    --bytes_.size;
    return bytes_.data;
  }

 private:
  Run* run_;
  Bytes& bytes_;
};

}  // namespace devs
