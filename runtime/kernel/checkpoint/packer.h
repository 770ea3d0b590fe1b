// Writes MessagePack, and the language's values in it. docs/checkpoints.md gives the form of each type.
#pragma once

#include "runtime/kernel/text.h"

namespace devs {

class Packer {
 public:
  explicit Packer(TextSink sink) : sink_(sink) {}

  Packer& nil();
  Packer& truth(bool value);
  Packer& integer(Int value);
  Packer& word(Word value);
  // Always in `wide_word_bytes`.
  Packer& wide_word(Word value);
  Packer& text(Span<char> value);
  Packer& text(const char* value) { return text({value, __builtin_strlen(value)}); }
  Packer& bytes(Span<char> value);
  // The items follow.
  Packer& array(Word count);
  Packer& map(Word count);
  // What is packed already.
  Packer& raw(Span<char> packed);

  // Takes the wire form, and returns the word after it.
  const Word* value(const TypeInfo* type, const Word* words);

  static constexpr std::size_t wide_word_bytes = 9;

 private:
  const Word* structure(const TypeInfo& type, const Word* words);

  TextSink sink_;
};

}  // namespace devs
