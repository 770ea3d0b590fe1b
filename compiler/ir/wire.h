// Converts values to and from the wire form (runtime/kernel/type_info.h), and through it to text and MessagePack.
#pragma once

#include "compiler/ir/value.h"
#include "runtime/kernel/checkpoint/packer.h"
#include "runtime/kernel/checkpoint/unpacker.h"
#include "runtime/kernel/text.h"

namespace devsc {

void encode(Type type, const Value& value, std::vector<Word>& out, Word most_items = UINT64_MAX);
std::vector<Word> encode(Type type, const Value& value);

// Moves `words` past the value.
Value decode(Type type, const Word*& words);
Value decode(Type type, const std::vector<Word>& words);

void pack(devs::Packer& out, Type type, const Value& value);
Value unpack(devs::Unpacker& in, Type type);

std::string to_text(Type type, const Value& value, devs::Style style, Int decimals);

// All zeros, whatever a struct's defaults are.
Value blank(Type type);

}  // namespace devsc
