#include "runtime/kernel/views.h"

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "runtime/kernel/values.h"

namespace devs {
namespace {

struct View {
  const char* data;
  std::size_t length;
};
static_assert(sizeof(View) == sizeof(Ref) && alignof(View) == alignof(Ref), "a struct has one layout in both forms");

// A map's entry is a C struct of the key and the value; a list's is just the element.
struct EntryLayout {
  explicit EntryLayout(const TypeInfo* type)
      : value(type->key == nullptr ? 0 : align_up(type->key->size, type->element->alignment)),
        size(align_up(value + type->element->size,
                      std::max(type->element->alignment, type->key == nullptr ? 1 : type->key->alignment))) {}

  std::size_t value;
  std::size_t size;
};

template <class T>
T read(const char* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

// A C program may leave anything in the parts that an optional or a variant does not use.
bool is_in_use(const TypeInfo* type, const FieldInfo& field, const char* value) {
  const std::size_t index = &field - type->fields.data;
  switch (type->form) {
    case StructForm::Optional: return index == 0 || read<unsigned char>(value) != 0;
    case StructForm::Variant: return index == 0 || index - 1 == read<std::uint32_t>(value);
    case StructForm::Record:
    case StructForm::Task: break;
  }
  return true;
}

void encode_blank(Run* run, const TypeInfo* type, Bytes& out) {
  constexpr Word zero = 0;
  if (type->kind != Kind::Struct) return append(run, out, &zero, sizeof zero);
  for (const FieldInfo& field : type->fields) encode_blank(run, field.type, out);
}

bool holds_nan(const TypeInfo* type, const char* value) {
  if (type->kind == Kind::Real) return __builtin_isnan(read<double>(value));
  return type->kind == Kind::Struct && std::ranges::any_of(type->fields, [&](const FieldInfo& field) {
           return is_in_use(type, field, value) && holds_nan(field.type, value + field.offset);
         });
}

// With a null `space`, only measures.
class ViewBuilder {
 public:
  ViewBuilder(char* space, const Word* words) : space_(space), words_(words) {}

  std::size_t take(std::size_t bytes) { return std::exchange(used_, used_ + align_up(bytes, sizeof(Word))); }

  void build(const TypeInfo* type, std::size_t at) {
    if (type->kind == Kind::Struct) {
      for (const FieldInfo& field : type->fields) build(field.type, at + field.offset);
      return;
    }
    const Word word = *words_++;
    if (type->kind == Kind::Bool) return put(at, word != 0);
    if (type->kind == Kind::Enum) return put(at, static_cast<std::int32_t>(word));
    if (type->managed == 0) return put(at, word);
    const std::size_t start = type->kind == Kind::String ? build_string(word) : build_entries(type, word);
    if (space_ != nullptr) put(at, View{space_ + start, word});
  }

 private:
  template <class T>
  void put(std::size_t at, T value) {
    if (space_ != nullptr) std::memcpy(space_ + at, &value, sizeof value);
  }

  std::size_t build_string(Word length) {
    const std::size_t start = take(length + 1);
    if (space_ != nullptr) std::memcpy(space_ + start, words_, length);
    put(start + length, '\0');
    words_ += words_for_bytes(length);
    return start;
  }

  std::size_t build_entries(const TypeInfo* type, Word length) {
    const EntryLayout entry(type);
    const std::size_t start = take(length * entry.size);
    for (Word index = 0; index < length; ++index) {
      if (type->key != nullptr) build(type->key, start + index * entry.size);
      build(type->element, start + index * entry.size + entry.value);
    }
    return start;
  }

  char* space_;
  const Word* words_;
  std::size_t used_ = 0;
};

}  // namespace

const char* find_flaw(const TypeInfo* type, const char* value) {
  if (type == nullptr) return nullptr;
  if (type->kind == Kind::Enum)
    return read<std::uint32_t>(value) < type->fields.size ? nullptr : "an enum has no such member";
  if (type->kind == Kind::Struct) {
    for (const FieldInfo& field : type->fields) {
      if (!is_in_use(type, field, value)) continue;
      if (const char* flaw = find_flaw(field.type, value + field.offset)) return flaw;
    }
    return nullptr;
  }
  if (type->managed == 0) return nullptr;
  const auto view = read<View>(value);
  if (view.length > max_length) return "a string, list or map is longer than 2147483647";
  if (view.data == nullptr && view.length > 0) return "a string, list or map has a length, but its data is NULL";
  for (std::size_t index = 0; type->kind != Kind::String && index < view.length; ++index) {
    const EntryLayout layout(type);
    const char* entry = view.data + index * layout.size;
    if (type->key != nullptr && holds_nan(type->key, entry)) return "NaN cannot be a map's key";
    if (const char* flaw = find_flaw(type->key, entry)) return flaw;
    if (const char* flaw = find_flaw(type->element, entry + layout.value)) return flaw;
  }
  return nullptr;
}

void encode_view(Run* run, const TypeInfo* type, const char* value, Bytes& out) {
  if (type == nullptr) return;
  if (type->kind == Kind::Struct) {
    for (const FieldInfo& field : type->fields) {
      is_in_use(type, field, value) ? encode_view(run, field.type, value + field.offset, out)
                                    : encode_blank(run, field.type, out);
    }
    return;
  }
  if (type->managed == 0) return encode(run, type, value, out);
  const auto view = read<View>(value);
  if (type->kind == Kind::String) return encode_string(run, view.data, view.length, out);
  append(run, out, &view.length, sizeof view.length);
  const EntryLayout entry(type);
  for (std::size_t index = 0; index < view.length; ++index) {
    encode_view(run, type->key, view.data + index * entry.size, out);
    encode_view(run, type->element, view.data + index * entry.size + entry.value, out);
  }
}

std::size_t build_view(const TypeInfo* type, const Word* words, char* space) {
  ViewBuilder builder(space, words);
  builder.build(type, builder.take(type->size));
  return builder.take(0);
}

const void* make_view(Run* run, const TypeInfo* type, const Word* words, Bytes& space) {
  if (type == nullptr) return nullptr;
  space.size = 0;
  reserve(run, space, build_view(type, words, nullptr));
  build_view(type, words, space.data);
  return space.data;
}

void* devs_make_view(Run* run, const TypeInfo* type, const char* value) {
  // A long table that C searches must not be copied for each call.
  if (type->kind == Kind::List && type->element->managed == 0 && type->element->size > 0) {
    const auto list = read<Ref>(value);
    if (list.length > 0 && (list.head & list.buffer->mask) + Word{list.length} <= Word{list.buffer->mask} + 1)
      return new (allocate({run}, sizeof(View))) View{slot(list, type, 0), list.length};
  }
  const Word* words = encode(run, type, value);
  auto* space = static_cast<char*>(allocate({run}, build_view(type, words, nullptr)));
  build_view(type, words, space);
  return space;
}

void devs_drop_view(Run* run, void* view) { run->heap.release(view, 0); }

}  // namespace devs
