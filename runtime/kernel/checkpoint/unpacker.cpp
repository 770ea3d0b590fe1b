#include "runtime/kernel/checkpoint/unpacker.h"

#include <msgpack/unpack_define.h>

#include <utility>

namespace devs {
namespace {

using Item = Unpacker::Item;

// msgpack's parser is a template that calls these. Each stops it, so that it reads one item and builds nothing.
constexpr int stop = -100;
struct Nothing {};

int note(Item* item, Item found) {
  *item = found;
  return stop;
}

template <class Number>
int on_integer(Item* item, Number value, Nothing*) {
  return note(item, {std::cmp_less(value, 0) ? Item::Negative : Item::Natural, static_cast<Word>(value)});
}

int on_real(Item* item, double value, Nothing*) { return note(item, {Item::Real, std::bit_cast<Word>(value)}); }

template <Item::Kind Kind, Word Value>
int on_constant(Item* item, Nothing*) {
  return note(item, {Kind, Value});
}

template <Item::Kind Kind>
int on_bytes(Item* item, const char*, const char* data, unsigned length, Nothing*) {
  return note(item, {Kind, length, data});
}

template <Item::Kind Kind>
int on_count(Item* item, unsigned count, Nothing*) {
  return note(item, {Kind, count});
}

int on_part(auto...) { return stop; }
Nothing on_root(Item*) { return {}; }

// NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming)
#define DEVS_ON_root on_root
#define DEVS_ON_uint8 on_integer<std::uint8_t>
#define DEVS_ON_uint16 on_integer<std::uint16_t>
#define DEVS_ON_uint32 on_integer<std::uint32_t>
#define DEVS_ON_uint64 on_integer<std::uint64_t>
#define DEVS_ON_int8 on_integer<std::int8_t>
#define DEVS_ON_int16 on_integer<std::int16_t>
#define DEVS_ON_int32 on_integer<std::int32_t>
#define DEVS_ON_int64 on_integer<std::int64_t>
#define DEVS_ON_float on_real
#define DEVS_ON_double on_real
#define DEVS_ON_nil (on_constant<Item::Nil, 0>)
#define DEVS_ON_false (on_constant<Item::Truth, 0>)
#define DEVS_ON_true (on_constant<Item::Truth, 1>)
#define DEVS_ON_str on_bytes<Item::Text>
#define DEVS_ON_bin on_bytes<Item::Bytes>
#define DEVS_ON_ext on_bytes<Item::Invalid>
#define DEVS_ON_array on_count<Item::Array>
#define DEVS_ON_map on_count<Item::Map>
#define DEVS_ON_array_item on_part
#define DEVS_ON_map_item on_part
#define msgpack_unpack_callback(name) DEVS_ON##name
#define msgpack_unpack_func(result, name) [[maybe_unused]] result parser##name
#define msgpack_unpack_struct(name) struct parser##name
#define msgpack_unpack_object Nothing
#define msgpack_unpack_user Item
constexpr int MSGPACK_UNPACK_PARSE_ERROR = -1, MSGPACK_UNPACK_NOMEM_ERROR = -2;
// NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming)
#include <msgpack/unpack_template.h>

void put(TextSink wire, Word word) { wire.write(wire.context, reinterpret_cast<const char*>(&word), sizeof word); }

void put_blank(TextSink wire, const TypeInfo& type) {
  if (type.kind != Kind::Struct) return put(wire, 0);
  for (const FieldInfo& field : type.fields) put_blank(wire, *field.type);
}

}  // namespace

Item Unpacker::next() {
  if (!require(rest_.size > 0)) return {};
  parser_context parser;
  parser_init(&parser);
  parser.user = {};
  std::size_t last = 0;
  if (!require(parser_execute(&parser, rest_.data, rest_.size, &last) == stop)) return {};
  rest_ = {rest_.data + last + 1, rest_.size - last - 1};
  const Item item = parser.user;
  const bool has_parts = item.kind == Item::Array || item.kind == Item::Map;
  return require(item.kind != Item::Invalid && (!has_parts || item.word <= rest_.size)) ? item : Item();
}

Item Unpacker::take(Item::Kind kind) {
  const Item item = next();
  return require(item.kind == kind) ? item : Item();
}

bool Unpacker::nil() {
  const Span<char> before = rest_;
  if (next().kind == Item::Nil || is_flawed_) return true;
  rest_ = before;
  return false;
}

Int Unpacker::integer() {
  const Item item = next();
  const bool fits = item.kind == Item::Negative || (item.kind == Item::Natural && item.word <= INT64_MAX);
  return require(fits) ? static_cast<Int>(item.word) : 0;
}

Unpacker& Unpacker::array(Word count) {
  require(array() == count);
  return *this;
}

Unpacker& Unpacker::map(Word count) {
  require(map() == count);
  return *this;
}

Unpacker& Unpacker::text(const char* wanted) {
  require(same_bytes(text(), {wanted, __builtin_strlen(wanted)}));
  return *this;
}

Span<char> Unpacker::skip() {
  const char* start = rest_.data;
  for (Word left = 1; left > 0 && !is_flawed_; --left) {
    const Item item = next();
    left += item.kind == Item::Array ? item.word : item.kind == Item::Map ? 2 * item.word : 0;
  }
  return {start, is_flawed_ ? 0 : static_cast<std::size_t>(rest_.data - start)};
}

Word Unpacker::member_of(const TypeInfo& enumeration) {
  const Span<char> name = text();
  for (const FieldInfo& member : enumeration.fields) {
    if (same_bytes(name, {member.name, __builtin_strlen(member.name)})) return &member - enumeration.fields.data;
  }
  require(false);
  return 0;
}

void Unpacker::value(const TypeInfo* type, TextSink wire) {
  if (type == nullptr) return void(require(nil()));
  switch (type->kind) {
    case Kind::Bool: return put(wire, truth() ? 1 : 0);
    case Kind::Int:
    case Kind::Time: return put(wire, integer());
    case Kind::Enum: return put(wire, member_of(*type));
    case Kind::Struct: return structure(*type, wire);
    case Kind::Real: {
      const Word bits = take(Item::Real).word;
      return put(wire, require(!is_in_key_ || !__builtin_isnan(std::bit_cast<double>(bits))) ? bits : 0);
    }
    case Kind::String: {
      static constexpr char zeros[sizeof(Word)] = {};
      const Span<char> found = text();
      put(wire, found.size);
      if (found.size > 0) wire.write(wire.context, found.data, found.size);
      return wire.write(wire.context, zeros, (0 - found.size) % sizeof(Word));
    }
    case Kind::List:
    case Kind::Map: break;
  }
  const Word count = array();
  put(wire, count);
  for (Word index = 0; index < count; ++index) {
    if (type->key != nullptr) {
      const bool was_in_key = std::exchange(is_in_key_, true);
      array(2).value(type->key, wire);
      is_in_key_ = was_in_key;
    }
    value(type->element, wire);
  }
}

void Unpacker::structure(const TypeInfo& type, TextSink wire) {
  if (type.form == StructForm::Record || type.form == StructForm::Task) {
    array(type.fields.size);
    for (const FieldInfo& field : type.fields) value(field.type, wire);
    return;
  }
  const bool is_optional = type.form == StructForm::Optional;
  const Word first = is_optional ? Word{!nil()} : array(2).member_of(*type.fields[0].type);
  put(wire, first);
  for (Word index = 1; index < type.fields.size; ++index) {
    const TypeInfo* part = type.fields[index].type;
    index == first + (is_optional ? 0 : 1) ? value(part, wire) : put_blank(wire, *part);
  }
}

}  // namespace devs
