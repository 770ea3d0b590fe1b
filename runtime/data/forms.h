// Optionals and enums with data in wire form, where each is a struct whose unused parts are zeros.
#pragma once

#include "runtime/kernel/type_info.h"

namespace devs {

inline bool has_form(const TypeInfo& type, StructForm form) { return type.kind == Kind::Struct && type.form == form; }
inline bool is_record(const TypeInfo& type) { return has_form(type, StructForm::Record); }
inline bool is_optional(const TypeInfo& type) { return has_form(type, StructForm::Optional); }
inline bool is_variant(const TypeInfo& type) { return has_form(type, StructForm::Variant); }

// The T of a `T?`, and any other type itself.
inline const TypeInfo& without_option(const TypeInfo& type) { return is_optional(type) ? *type.fields[1].type : type; }

// A variant's members, each with the record of its data.
inline Span<FieldInfo> members_of(const TypeInfo& variant) {
  return {variant.fields.data + 1, variant.fields.size - 1};
}

// The length of the value that is all zeros.
inline std::size_t blank_words(const TypeInfo& type) {
  if (type.kind != Kind::Struct) return 1;
  std::size_t words = 0;
  for (const FieldInfo& field : type.fields) words += blank_words(*field.type);
  return words;
}

}  // namespace devs
