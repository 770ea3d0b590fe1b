// A set of handles that gives them back in order: a tree of 64-bit words, each bit telling of a word below it.
#pragma once

#include "runtime/kernel/compiled_model.h"

namespace devs {

class ReadySet {
 public:
  static std::size_t words_needed(std::size_t capacity) { return capacity / 63 + 2 * max_levels; }

  // `words` are zeros.
  void place(Word* words, std::size_t capacity) {
    for (depth_ = 0; depth_ == 0 || capacity > 1; ++depth_) {
      capacity = (capacity + 63) / 64;
      levels_[depth_] = top_ = words;
      words += capacity + 1;  // the spare word lets next() look just past the end
    }
  }

  bool empty() const { return *top_ == 0; }

  bool contains(Handle handle) const { return (levels_[0][handle / 64] & bit(handle)) != 0; }

  void insert(Handle handle) {
    for (std::size_t level = 0; level < depth_; ++level, handle /= 64) levels_[level][handle / 64] |= bit(handle);
  }

  void remove(Handle handle) {
    Word emptied = 1;
    for (std::size_t level = 0; level < depth_; ++level, handle /= 64) {
      emptied = (levels_[level][handle / 64] &= ~(emptied << handle % 64)) == 0 ? emptied : 0;
    }
  }

  Handle first() const { return descend(depth_, 0); }

  // The first that is not below `from`, or no_handle.
  Handle next(Handle from) const {
    for (std::size_t level = 0; level < depth_; ++level, from = from / 64 + 1) {
      const Word later = levels_[level][from / 64] & (0 - bit(from));
      if (later != 0) return descend(level, from / 64 * 64 + std::countr_zero(later));
    }
    return no_handle;
  }

  // Moves them all to `out` in order.
  void drain(Handle* out) { drain(depth_ - 1, 0, out); }

 private:
  static constexpr std::size_t max_levels = 6;

  static Word bit(Handle handle) { return Word{1} << handle % 64; }

  Handle descend(std::size_t level, Handle index) const {
    while (level-- > 0) index = index * 64 + std::countr_zero(levels_[level][index]);
    return index;
  }

  Handle* drain(std::size_t level, Handle index, Handle* out) {
    for (Word bits = levels_[level][index]; bits != 0; bits &= bits - 1) {
      const Handle below = index * 64 + std::countr_zero(bits);
      if (level == 0) {
        *out++ = below;
      } else {
        out = drain(level - 1, below, out);
      }
    }
    levels_[level][index] = 0;
    return out;
  }

  Word* levels_[max_levels];
  Word* top_;
  std::size_t depth_;
};

}  // namespace devs
