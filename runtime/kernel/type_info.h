// The language's types as plain data, shared by the compiler, the kernel and the host program.
//
// A value crosses between them in its wire form, a run of 64-bit words:
//   bool, int, time, enum   one word             real     one word, the double's bits
//   struct                  its fields in order  string   the length, then the bytes, zero-padded to whole words
//   list                    the length, then the elements
//   map                     the length, then key, value, key, value ...
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace devs {

using Word = std::uint64_t;
using Int = std::int64_t;
using Time = std::int64_t;  // in ticks

inline constexpr Time time_inf = INT64_MAX;
inline constexpr Int max_length = INT32_MAX;  // of a list, map or string

// An array in a model's tables. Unlike std::span its layout is fixed, so generated code can write one.
template <class T>
struct Span {
  const T* data = nullptr;
  std::size_t size = 0;

  const T* begin() const { return data; }
  const T* end() const { return data + size; }
  const T& operator[](std::size_t index) const { return data[index]; }
};

enum class Kind : Word { Bool, Int, Real, Time, Enum, String, List, Map, Struct };

inline constexpr bool is_scalar(Kind kind) {
  switch (kind) {
    case Kind::Bool:
    case Kind::Int:
    case Kind::Real:
    case Kind::Time:
    case Kind::Enum: return true;
    case Kind::String:
    case Kind::List:
    case Kind::Map:
    case Kind::Struct: break;
  }
  return false;
}

// What a struct stands for. The parts that a value does not use are all zeros, so that it is copied, compared and
// hashed as any struct is.
enum class StructForm : Word {
  Record,
  Optional,  // whether it holds a value, and the value
  Variant,   // an enum that says which member it is, and then a Record for each member
  Task,      // see `namespace task`
};

// A task is two ints. The first orders tasks by age and ends in the number of the process's name. The second says how
// many of that name were started before it, and ends in its slot. The zero task is two zeros.
namespace task {
inline constexpr int name_bits = 12;
inline constexpr int slot_bits = 28;
}  // namespace task

struct TypeInfo;

// A struct's field, or an enum's member, which has only a name.
struct FieldInfo {
  const char* name = nullptr;
  const TypeInfo* type = nullptr;
  Word offset = 0;
  const Word* initial = nullptr;  // what the field is when left out, in wire form
  Word has_default = 0;           // nonzero if its struct declares that value
};

// A signal has no type: it is a null pointer, and its wire form is empty.
struct TypeInfo {
  Kind kind = Kind::Int;
  const char* name = nullptr;  // as a modeller writes it: `list<Job>`
  Word size = 0;               // in a compiled model's memory
  Word alignment = 0;
  Word managed = 0;  // nonzero if it is or holds a string, list or map
  const TypeInfo* key = nullptr;
  const TypeInfo* element = nullptr;  // a list's element or a map's value
  Span<FieldInfo> fields;
  StructForm form = StructForm::Record;
  const TypeInfo* names = nullptr;  // for a Task, an enum of the names of processes
};

inline constexpr std::size_t words_for_bytes(std::size_t bytes) { return (bytes + sizeof(Word) - 1) / sizeof(Word); }

// A tracer may ask for long lists and maps abridged. The upper half of such a count is the true length.
inline constexpr Word abridged_count(Word length, Word most) { return length <= most ? length : length << 32 | most; }
inline constexpr Word items_given(Word count) { return count & UINT32_MAX; }
inline constexpr Word true_length(Word count) { return count == items_given(count) ? count : count >> 32; }

// The word after the value that starts at `words`.
inline const Word* skip_value(const TypeInfo* type, const Word* words) {
  if (type == nullptr) return words;
  switch (type->kind) {
    case Kind::String: return words + 1 + words_for_bytes(*words);
    case Kind::List:
    case Kind::Map:
      for (Word left = items_given(*words++); left > 0; --left)
        words = skip_value(type->element, skip_value(type->key, words));
      return words;
    case Kind::Struct:
      for (const FieldInfo& field : type->fields) words = skip_value(field.type, words);
      return words;
    case Kind::Bool:
    case Kind::Int:
    case Kind::Real:
    case Kind::Time:
    case Kind::Enum: break;
  }
  return words + 1;
}

// 10 to the power of `decimals`, the number of decimal places of a second that one tick is.
inline constexpr Int ticks_per_second(Int decimals) {
  Int ticks = 1;
  for (; decimals > 0; --decimals) ticks *= 10;
  return ticks;
}

}  // namespace devs
