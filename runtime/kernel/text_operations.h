// The operations on which the methods of strings are built. Compiled code and the evaluator both call these.
#pragma once

#include <cstring>
#include <initializer_list>

#include "runtime/kernel/faults.h"

namespace devs::primitive {

Int text_byte(auto& at, Span<char> text, Int position) {
  if (static_cast<Word>(position) >= text.size) at.fail(Fault::TextIndex, position, text.size);
  return static_cast<unsigned char>(text[position]);
}

Span<char> text_cut(auto& at, Span<char> text, Int from, Int to) {
  for (const Int end : {from, to}) {
    if (static_cast<Word>(end) > text.size) at.fail(Fault::TextIndex, end, text.size);
    if (static_cast<Word>(end) < text.size && (text[end] & 0xc0) == 0x80) at.fail(Fault::CutInCharacter, end);
  }
  if (from > to) at.fail(Fault::BackwardCut, from, to);
  return {text.data + from, static_cast<std::size_t>(to - from)};
}

inline Int text_find(Span<char> text, Span<char> part, Int from) {
  if (static_cast<Word>(from) > text.size) return -1;
  const void* found = memmem(text.data + from, text.size - from, part.data, part.size);
  return found == nullptr ? -1 : static_cast<const char*>(found) - text.data;
}

}  // namespace devs::primitive
