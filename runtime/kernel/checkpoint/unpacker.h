// Reads what a Packer wrote, one item at a time, and trusts none of it.
#pragma once

#include "runtime/kernel/text.h"

namespace devs {

inline bool same_bytes(Span<char> left, Span<char> right) {
  return left.size == right.size && (left.size == 0 || __builtin_memcmp(left.data, right.data, left.size) == 0);
}

// The first item that is not as expected makes it flawed. From then on it gives only zeros and empty things, so a
// caller need ask only before it acts on what it has read.
class Unpacker {
 public:
  struct Item {
    enum Kind { Invalid, Nil, Truth, Natural, Negative, Real, Text, Bytes, Array, Map };

    Kind kind = Invalid;
    Word word = 0;  // the value, or the length
    const char* data = nullptr;
  };

  explicit Unpacker(Span<char> packed) : rest_(packed) {}

  bool is_flawed() const { return is_flawed_; }
  // Returns `holds`, unless it is flawed.
  bool require(bool holds) { return !(is_flawed_ = is_flawed_ || !holds); }

  // Takes the next item only if it is nil.
  bool nil();
  bool truth() { return take(Item::Truth).word != 0; }
  Int integer();
  Word word() { return take(Item::Natural).word; }
  Span<char> text() { return span_of(take(Item::Text)); }
  Span<char> bytes() { return span_of(take(Item::Bytes)); }
  // A count is never more than the bytes that are left.
  Word array() { return take(Item::Array).word; }
  Word map() { return take(Item::Map).word; }

  Unpacker& array(Word count);
  Unpacker& map(Word count);
  Unpacker& text(const char* wanted);

  // The next item with all that it holds, still packed.
  Span<char> skip();

  // Writes the value's wire form, which is whole even if it is flawed.
  void value(const TypeInfo* type, TextSink wire);

 private:
  static Span<char> span_of(const Item& item) { return {item.data, item.word}; }
  Item next();
  Item take(Item::Kind kind);
  Word member_of(const TypeInfo& enumeration);
  void structure(const TypeInfo& type, TextSink wire);

  Span<char> rest_;
  bool is_flawed_ = false;
  bool is_in_key_ = false;
};

}  // namespace devs
