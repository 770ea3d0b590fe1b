// How a compiled model holds strings, lists and maps: in shared buffers that are copied before a write.
#pragma once

#include "runtime/kernel/type_info.h"

namespace devs {

inline constexpr Word align_up(Word offset, Word alignment) { return (offset + alignment - 1) / alignment * alignment; }

// The slots follow this header. Their number is a power of two.
struct Buffer {
  Word owners;
  std::uint32_t mask;  // the number of slots, less one
  std::uint32_t size_class;

  char* slots() { return reinterpret_cast<char*>(this + 1); }
};

// All zeros is empty. A list is a ring that starts at slot `head`. A map is as map_nodes.h says.
// A string's slots are its bytes and a terminator.
// Owners of one buffer may see different parts of it only if its elements are not managed.
struct Ref {
  Buffer* buffer;
  std::uint32_t head;
  std::uint32_t length;
};

}  // namespace devs
