#include "runtime/kernel/checkpoint/packer.h"

#include <msgpack/pack.h>

namespace devs {
namespace {

int pass_on(void* sink, const char* bytes, std::size_t size) {
  if (size > 0) static_cast<TextSink*>(sink)->write(static_cast<TextSink*>(sink)->context, bytes, size);
  return 0;
}

template <class... Operands>
void pack(TextSink& sink, int (*function)(msgpack_packer*, Operands...), std::type_identity_t<Operands>... operands) {
  msgpack_packer packer{&sink, pass_on};
  function(&packer, operands...);
}

}  // namespace

Packer& Packer::nil() {
  pack(sink_, msgpack_pack_nil);
  return *this;
}

Packer& Packer::truth(bool value) {
  pack(sink_, value ? msgpack_pack_true : msgpack_pack_false);
  return *this;
}

Packer& Packer::integer(Int value) {
  pack(sink_, msgpack_pack_int64, value);
  return *this;
}

Packer& Packer::word(Word value) {
  pack(sink_, msgpack_pack_uint64, value);
  return *this;
}

Packer& Packer::wide_word(Word value) {
  pack(sink_, msgpack_pack_fix_uint64, value);
  return *this;
}

Packer& Packer::text(Span<char> value) {
  pack(sink_, msgpack_pack_str, value.size);
  return raw(value);
}

Packer& Packer::bytes(Span<char> value) {
  pack(sink_, msgpack_pack_bin, value.size);
  return raw(value);
}

Packer& Packer::array(Word count) {
  pack(sink_, msgpack_pack_array, count);
  return *this;
}

Packer& Packer::map(Word count) {
  pack(sink_, msgpack_pack_map, count);
  return *this;
}

Packer& Packer::raw(Span<char> packed) {
  pass_on(&sink_, packed.data, packed.size);
  return *this;
}

const Word* Packer::value(const TypeInfo* type, const Word* words) {
  if (type == nullptr) {
    nil();
    return words;
  }
  switch (type->kind) {
    case Kind::Bool: truth(*words != 0); break;
    case Kind::Int:
    case Kind::Time: integer(static_cast<Int>(*words)); break;
    case Kind::Real: pack(sink_, msgpack_pack_double, std::bit_cast<double>(*words)); break;
    case Kind::Enum: text(type->fields[*words].name); break;
    case Kind::String: text({reinterpret_cast<const char*>(words + 1), *words}); return skip_value(type, words);
    case Kind::List:
    case Kind::Map:
      array(*words);
      for (Word left = *words++; left > 0; --left) {
        if (type->key != nullptr) words = array(2).value(type->key, words);
        words = value(type->element, words);
      }
      return words;
    case Kind::Struct: return structure(*type, words);
  }
  return words + 1;
}

const Word* Packer::structure(const TypeInfo& type, const Word* words) {
  const bool is_whole = type.form == StructForm::Record || type.form == StructForm::Task;
  if (is_whole) {
    array(type.fields.size);
    for (const FieldInfo& field : type.fields) words = value(field.type, words);
    return words;
  }
  const bool is_optional = type.form == StructForm::Optional;
  const Word used = *words++ + (is_optional ? 0 : 1);
  if (used == 0) nil();
  for (Word index = 1; index < type.fields.size; ++index) {
    const FieldInfo& field = type.fields[index];
    if (index == used && !is_optional) array(2).text(field.name);
    words = index == used ? value(field.type, words) : skip_value(field.type, words);
  }
  return words;
}

}  // namespace devs
