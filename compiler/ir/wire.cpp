#include "compiler/ir/wire.h"

#include <algorithm>

namespace devsc {

void encode(Type type, const Value& value, std::vector<Word>& out, Word most_items) {
  if (type == nullptr) return;
  switch (type->kind) {
    case Kind::String: {
      out.push_back(value.text().size());
      const std::size_t start = out.size();
      out.resize(start + devs::words_for_bytes(value.text().size()));
      std::ranges::copy(value.text(), reinterpret_cast<char*>(out.data() + start));
      break;
    }
    case Kind::List:
      out.push_back(devs::abridged_count(value.items().size(), most_items));
      for (std::size_t index = 0; index < std::min<Word>(value.items().size(), most_items); ++index)
        encode(type->element, value.items()[index], out, most_items);
      break;
    case Kind::Map:
      out.push_back(devs::abridged_count(value.entries().size(), most_items));
      for (Word left = most_items; const auto& [key, element] : value.entries()) {
        if (left-- == 0) break;
        encode(type->key, key, out, most_items);
        encode(type->element, element, out, most_items);
      }
      break;
    case Kind::Struct:
      for (std::size_t index = 0; index < type->fields.size; ++index) {
        encode(type->fields[index].type, value.items()[index], out, most_items);
      }
      break;
    case Kind::Bool:
    case Kind::Int:
    case Kind::Real:
    case Kind::Time:
    case Kind::Enum: out.push_back(value.as_word());
  }
}

std::vector<Word> encode(Type type, const Value& value) {
  std::vector<Word> words;
  encode(type, value, words);
  return words;
}

Value decode(Type type, const Word*& words) {
  if (type == nullptr) return {};
  Value::Items items;
  switch (type->kind) {
    case Kind::String: {
      std::string text(reinterpret_cast<const char*>(words + 1), *words);
      words = devs::skip_value(type, words);
      return Value::of_string(std::move(text));
    }
    case Kind::List:
      items.reserve(*words);
      for (Word left = *words++; left > 0; --left) items.push_back(decode(type->element, words));
      return Value::of_items(std::move(items));
    case Kind::Map: {
      Value::Entries entries;
      for (Word left = *words++; left > 0; --left) {
        Value key = decode(type->key, words);
        entries.insert_or_assign(std::move(key), decode(type->element, words));
      }
      return Value::of_entries(std::move(entries));
    }
    case Kind::Struct:
      items.reserve(type->fields.size);
      for (const devs::FieldInfo& field : type->fields) items.push_back(decode(field.type, words));
      return Value::of_items(std::move(items));
    case Kind::Bool:
    case Kind::Int:
    case Kind::Real:
    case Kind::Time:
    case Kind::Enum: break;
  }
  return Value::of_word(type, *words++);
}

Value decode(Type type, const std::vector<Word>& words) {
  const Word* start = words.data();
  return decode(type, start);
}

void pack(devs::Packer& out, Type type, const Value& value) { out.value(type, encode(type, value).data()); }

Value unpack(devs::Unpacker& in, Type type) {
  std::string bytes;
  in.value(type, devs::sink_into(bytes));
  std::vector<Word> words(bytes.size() / sizeof(Word));
  std::ranges::copy(bytes, reinterpret_cast<char*>(words.data()));
  return decode(type, words);
}

std::string to_text(Type type, const Value& value, devs::Style style, Int decimals) {
  std::string text;
  devs::format_value(devs::sink_into(text), type, encode(type, value).data(), style, decimals);
  return text;
}

Value blank(Type type) {
  // No scalar or container takes more words on the wire than bytes in memory.
  return type == nullptr ? Value() : decode(type, std::vector<Word>(type->size));
}

}  // namespace devsc
