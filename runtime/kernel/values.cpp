#include "runtime/kernel/values.h"

#include <algorithm>
#include <cstring>

namespace devs {
namespace {

constexpr int unordered = 2;

template <class T>
int order(T left, T right) {
  return left < right ? -1 : left > right ? 1 : left == right ? 0 : unordered;
}

template <class T>
int order_at(const void* left, const void* right) {
  return order(*static_cast<const T*>(left), *static_cast<const T*>(right));
}

// Lists and maps are only ever tested for equality.
bool equal_containers(const TypeInfo* type, const Ref& left, const Ref& right) {
  bool equal = left.length == right.length;
  if (type->kind == Kind::List) {
    for (Word index = 0; equal && index < left.length; ++index) {
      equal = devs_compare(type->element, slot(left, type, index), slot(right, type, index)) == 0;
    }
    return equal;
  }
  for (Word number = 0; equal && number < left.length; ++number) {
    const char* node = slot(left, type, number);
    const void* other = find_in_map(right, type, node + sizeof(MapNode));
    equal = other != nullptr && devs_compare(type->element, node + value_offset(type), other) == 0;
  }
  return equal;
}

void append_word(Run* run, Bytes& out, Word word) { append(run, out, &word, sizeof word); }

const Word* decode_map(Run* run, const TypeInfo* type, const Word* words, Ref& map) {
  char* key = static_cast<char*>(allocate({run}, type->key->size));
  for (Word left = *words++; left > 0; --left) {
    words = decode(run, type->key, words, key);
    auto* value = static_cast<char*>(insert_in_map(run, map, type, key));
    release(run, type->key, key);
    release(run, type->element, value);
    words = decode(run, type->element, words, value);
  }
  run->heap.release(key, 0);
  return words;
}

}  // namespace

void* allocate(At at, std::size_t bytes) {
  void* memory = at.run->heap.allocate(bytes, 0);
  if (memory == nullptr) at.fail(Fault::OutOfMemory);
  return memory;
}

Buffer* new_buffer(At at, Word slots, std::size_t slot_bytes) {
  const std::size_t bytes = sizeof(Buffer) + slots * slot_bytes;
  const std::uint32_t size_class = Heap::class_of(bytes);
  auto* buffer = static_cast<Buffer*>(at.run->heap.allocate(bytes, size_class));
  if (buffer == nullptr) at.fail(Fault::OutOfMemory);
  *buffer = {1, static_cast<std::uint32_t>(slots - 1), size_class};
  ++at.run->buffer_count;
  return buffer;
}

void free_buffer(Run* run, Buffer* buffer) {
  --run->buffer_count;
  run->heap.release(buffer, buffer->size_class);
}

void leave_buffer(Run* run, Buffer* old, const Ref& moved, const TypeInfo* type) {
  if (--old->owners == 0) return free_buffer(run, old);
  for_each_managed(moved, type, retain);
}

Ref new_string(At at, const char* text, std::size_t length) {
  if (length > max_length) at.fail(Fault::TooLong);
  if (length == 0) return {};
  Buffer* buffer = new_buffer(at, length + 1, 1);
  std::memcpy(buffer->slots(), text, length);
  buffer->slots()[length] = 0;
  return {buffer, 0, static_cast<std::uint32_t>(length)};
}

void retain(const TypeInfo* type, char* value) {
  for_each_ref(type, value, [](const TypeInfo*, const Ref& ref) {
    if (ref.buffer != nullptr) ++ref.buffer->owners;
  });
}

void release(Run* run, const TypeInfo* type, char* value) {
  for_each_ref(type, value, [run](const TypeInfo* inner, const Ref& ref) {
    if (ref.buffer != nullptr && --ref.buffer->owners == 0) devs_free(run, ref.buffer, ref.head, ref.length, inner);
  });
}

void copy_value(const TypeInfo* type, void* to, const void* from) {
  std::memcpy(to, from, type->size);
  retain(type, static_cast<char*>(to));
}

void devs_free(Run* run, Buffer* buffer, std::uint32_t head, std::uint32_t length, const TypeInfo* type) {
  for_each_managed({buffer, head, length}, type,
                   [run](const TypeInfo* inner, char* place) { release(run, inner, place); });
  free_buffer(run, buffer);
}

int devs_compare(const TypeInfo* type, const void* left, const void* right) {
  const auto* first = static_cast<const Ref*>(left);
  const auto* second = static_cast<const Ref*>(right);
  switch (type->kind) {
    case Kind::Bool: return order_at<bool>(left, right);
    case Kind::Enum: return order_at<std::int32_t>(left, right);
    case Kind::Real: return order_at<double>(left, right);
    case Kind::String: {
      const int bytes =
          std::memcmp(string_bytes(*first), string_bytes(*second), std::min(first->length, second->length));
      return bytes != 0 ? order(bytes, 0) : order(first->length, second->length);
    }
    case Kind::List:
    case Kind::Map: return equal_containers(type, *first, *second) ? 0 : unordered;
    case Kind::Struct:
      for (const FieldInfo& field : type->fields) {
        const int found = devs_compare(field.type, static_cast<const char*>(left) + field.offset,
                                       static_cast<const char*>(right) + field.offset);
        if (found != 0) return found;
      }
      return 0;
    case Kind::Int:
    case Kind::Time: break;
  }
  return order_at<Int>(left, right);
}

void reserve(Run* run, Bytes& bytes, std::size_t more) {
  if (bytes.size + more <= bytes.capacity) return;
  const std::size_t capacity = std::max<std::size_t>(2 * (bytes.size + more), 256);
  auto* grown = static_cast<char*>(allocate({run}, capacity));
  std::copy_n(bytes.data, bytes.size, grown);
  run->heap.release(bytes.data, 0);
  bytes = {grown, bytes.size, capacity};
}

void append(Run* run, Bytes& bytes, const void* data, std::size_t size) {
  reserve(run, bytes, size);
  std::copy_n(static_cast<const char*>(data), size, bytes.data + bytes.size);
  bytes.size += size;
}

void encode_string(Run* run, const char* text, std::size_t length, Bytes& out) {
  const Word padding = 0;
  append_word(run, out, length);
  append(run, out, text, length);
  append(run, out, &padding, align_up(length, sizeof(Word)) - length);
}

void encode(Run* run, const TypeInfo* type, const char* value, Bytes& out, Word most_items) {
  const auto* ref = reinterpret_cast<const Ref*>(value);
  switch (type->kind) {
    case Kind::Bool: return append_word(run, out, *value);
    case Kind::Enum: return append_word(run, out, *reinterpret_cast<const std::int32_t*>(value));
    case Kind::String: return encode_string(run, string_bytes(*ref), ref->length, out);
    case Kind::List:
      append_word(run, out, abridged_count(ref->length, most_items));
      for (Word index = 0; index < std::min<Word>(ref->length, most_items); ++index)
        encode(run, type->element, slot(*ref, type, index), out, most_items);
      return;
    case Kind::Map:
      append_word(run, out, abridged_count(ref->length, most_items));
      for_each_entry(
          *ref, type,
          [&](const char* key, const char* element) {
            encode(run, type->key, key, out, most_items);
            encode(run, type->element, element, out, most_items);
          },
          most_items);
      return;
    case Kind::Struct:
      for (const FieldInfo& field : type->fields) encode(run, field.type, value + field.offset, out, most_items);
      return;
    case Kind::Int:
    case Kind::Real:
    case Kind::Time: return append(run, out, value, sizeof(Word));
  }
}

const Word* encode(Run* run, const TypeInfo* type, const void* value, Word most_items) {
  if (type == nullptr || type->kind == Kind::Int || type->kind == Kind::Real || type->kind == Kind::Time) {
    return static_cast<const Word*>(value);
  }
  run->words.size = 0;
  encode(run, type, static_cast<const char*>(value), run->words, most_items);
  return run->words.words();
}

const Word* decode(Run* run, const TypeInfo* type, const Word* words, char* value) {
  auto* ref = reinterpret_cast<Ref*>(value);
  switch (type->kind) {
    case Kind::Bool: *value = static_cast<char>(*words); return words + 1;
    case Kind::Enum: *reinterpret_cast<std::int32_t*>(value) = static_cast<std::int32_t>(*words); return words + 1;
    case Kind::String:
      *ref = new_string({run}, reinterpret_cast<const char*>(words + 1), *words);
      return skip_value(type, words);
    case Kind::List: {
      const Word length = *words++;
      *ref = {};
      devs_reserve(run, nullptr, 0, ref, type, static_cast<Int>(length));
      for (; ref->length < length; ++ref->length)
        words = decode(run, type->element, words, slot(*ref, type, ref->length));
      return words;
    }
    case Kind::Map: *ref = {}; return decode_map(run, type, words, *ref);
    case Kind::Struct:
      for (const FieldInfo& field : type->fields) words = decode(run, field.type, words, value + field.offset);
      return words;
    case Kind::Int:
    case Kind::Real:
    case Kind::Time: std::memcpy(value, words, sizeof(Word));
  }
  return words + 1;
}

void devs_decode(Run* run, const TypeInfo* type, const Word* words, void* value) {
  decode(run, type, words, static_cast<char*>(value));
}

void devs_keep_argument(Run* run, const TypeInfo* type, const char* value) { encode(run, type, value, run->arguments); }

}  // namespace devs
