// Calls the functions that the rows of primitives.h name.
#pragma once

#include <utility>

#include "runtime/kernel/chance.h"
#include "runtime/kernel/primitives.h"

namespace devs::primitive {

template <class T>
T from_word(Word word) {
  if constexpr (sizeof(T) == sizeof(Word)) {
    return std::bit_cast<T>(word);
  } else {
    return word != 0;
  }
}

inline Word to_word(Int value) { return static_cast<Word>(value); }
inline Word to_word(double value) { return std::bit_cast<Word>(value); }
inline Word to_word(bool value) { return value ? 1 : 0; }

// Calls a row's function with its operands given as words.
template <class At, class Result, class... Parameters>
[[gnu::always_inline]] inline Word apply(Result (*function)(At&, Parameters...), At& at, const Word* operands) {
  return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    return to_word(function(at, from_word<Parameters>(operands[Index])...));
  }(std::index_sequence_for<Parameters...>{});
}

}  // namespace devs::primitive
