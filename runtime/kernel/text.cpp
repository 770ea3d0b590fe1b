#include "runtime/kernel/text.h"

#include <dragonbox/dragonbox.h>

#include <charconv>
#include <cstdio>
#include <cstring>

namespace devs {
namespace {

char* copy(char* out, const char* text, std::size_t length) {
  std::memcpy(out, text, length);
  return out + length;
}

char* copy(char* out, const char* text) { return copy(out, text, std::strlen(text)); }

char* zeros(char* out, std::size_t count) {
  std::memset(out, '0', count);
  return out + count;
}

// The integer overloads are inline; the one for doubles is in the C++ library, which a model must not need.
char* digits(char* out, Word value) { return std::to_chars(out, out + 20, value).ptr; }

Word magnitude(Int value) { return value < 0 ? 0 - static_cast<Word>(value) : static_cast<Word>(value); }

char* scientific(char* out, const char* figures, int count, int exponent) {
  *out++ = figures[0];
  if (count > 1) out = copy(copy(out, "."), figures + 1, count - 1);
  out = copy(out, exponent < 0 ? "e-" : "e+");
  return digits(zeros(out, magnitude(exponent) < 10 ? 1 : 0), magnitude(exponent));
}

bool stands_bare_in_cell(const char* text, std::size_t length) {
  if (length == 0) return false;
  const char first = static_cast<char>(text[0] | 0x20);
  const char last = text[length - 1];
  return first >= 'a' && first <= 'z' && last != ' ' && (last < '\t' || last > '\r');
}

void format_number(TextSink sink, Kind kind, Word word, Style style, Int decimals) {
  char text[max_number_length];
  const auto whole = static_cast<Int>(word);
  const char* end = kind == Kind::Int    ? format_int(text, whole)
                    : kind == Kind::Time ? format_time(text, whole, decimals)
                                         : format_real(text, std::bit_cast<double>(word));
  const bool finite = end[-1] <= '9';
  const bool quoted = !finite && style == Style::Json;
  if (quoted) sink.put("\"");
  sink.write(sink.context, text, end - text);
  if (quoted) sink.put("\"");
  if (finite && kind == Kind::Time && style == Style::Str) sink.put("s");
}

const Word* format_container(TextSink sink, const TypeInfo* type, const Word* words, Int decimals) {
  sink.put("[");
  const Word count = *words++;
  for (Word index = 0; index < items_given(count); ++index) {
    if (index > 0) sink.put(",");
    if (type->key != nullptr) {
      sink.put("[");
      words = format_value(sink, type->key, words, Style::Json, decimals);
      sink.put(",");
    }
    words = format_value(sink, type->element, words, Style::Json, decimals);
    if (type->key != nullptr) sink.put("]");
  }
  sink.put(count == items_given(count) ? "]" : ",...]");
  return words;
}

const Word* format_record(TextSink sink, const TypeInfo* type, const Word* words, Int decimals) {
  sink.put("{");
  for (const FieldInfo& field : type->fields) {
    sink.put(&field == type->fields.data ? "\"" : ",\"");
    sink.put(field.name);
    sink.put("\":");
    words = format_value(sink, field.type, words, Style::Json, decimals);
  }
  sink.put("}");
  return words;
}

void format_optional(TextSink sink, const TypeInfo* type, const Word* words, Style style, Int decimals) {
  if (words[0] == 0) return sink.put(style == Style::Json ? "null" : style == Style::Str ? "none" : "");
  format_value(sink, type->fields[1].type, words + 1, style, decimals);
}

void format_variant(TextSink sink, const TypeInfo* type, const Word* words, Style style, Int decimals) {
  const FieldInfo& member = type->fields[1 + words[0]];
  if (member.type->fields.size == 0) {
    format_value(sink, type->fields[0].type, words, style, decimals);
    return;
  }
  for (const FieldInfo* before = type->fields.data; before != &member; ++before)
    words = skip_value(before->type, words);
  sink.put("{\"");
  sink.put(member.name);
  sink.put("\":");
  format_record(sink, member.type, words, decimals);
  sink.put("}");
}

void format_task(TextSink sink, const TypeInfo* type, const Word* words, Style style) {
  if (words[0] == 0) return sink.put(style == Style::Json ? "null" : "none");
  if (style == Style::Json) sink.put("\"");
  sink.put(type->names->fields[words[0] & ((Word{1} << task::name_bits) - 1)].name);
  sink.put("#");
  format_number(sink, Kind::Int, words[1] >> task::slot_bits, style, 0);
  if (style == Style::Json) sink.put("\"");
}

const Word* format_struct(TextSink sink, const TypeInfo* type, const Word* words, Style style, Int decimals) {
  switch (type->form) {
    case StructForm::Record: return format_record(sink, type, words, decimals);
    case StructForm::Optional: format_optional(sink, type, words, style, decimals); break;
    case StructForm::Variant: format_variant(sink, type, words, style, decimals); break;
    case StructForm::Task: format_task(sink, type, words, style); break;
  }
  return skip_value(type, words);
}

}  // namespace

char* format_int(char* out, Int value) { return digits(copy(out, "-", value < 0 ? 1 : 0), magnitude(value)); }

char* format_real(char* out, double value) {
  if (__builtin_isnan(value)) return copy(out, "nan");
  if (__builtin_signbit(value)) *out++ = '-';
  value = __builtin_fabs(value);
  if (__builtin_isinf(value)) return copy(out, "inf");
  if (value == 0) return copy(out, "0");

  const auto shortest = jkj::dragonbox::to_decimal(value);
  char figures[20];
  const int count = static_cast<int>(digits(figures, shortest.significand) - figures);
  const int point = count + shortest.exponent;
  char* const scientific_end = scientific(out, figures, count, point - 1);
  const int fixed_length = point >= count ? point : point > 0 ? count + 1 : count + 2 - point;
  if (fixed_length > scientific_end - out) return scientific_end;
  // A whole number is written with all its exact digits, not padded with zeros.
  if (point >= count) return out + std::snprintf(out, max_number_length - 1, "%.0f", value);
  if (point > 0) return copy(copy(copy(out, figures, point), "."), figures + point, count - point);
  return copy(zeros(copy(out, "0."), -point), figures, count);
}

char* format_time(char* out, Time time, Int decimals) {
  if (time == time_inf) return copy(out, "inf");
  if (time == 0) return copy(out, "0");
  if (time < 0) *out++ = '-';
  char figures[20];
  Int count = digits(figures, magnitude(time)) - figures;
  const Int whole = count - decimals;
  while (count > whole && figures[count - 1] == '0') --count;
  if (whole <= 0) return copy(zeros(copy(out, "0."), -whole), figures, count);
  out = copy(out, figures, whole);
  return count == whole ? out : copy(copy(out, "."), figures + whole, count - whole);
}

void format_json_string(TextSink sink, const char* text, std::size_t length) {
  static constexpr char escaped[] = "\"\\\n\t\r\b\f";
  static constexpr char letters[] = "\"\\ntrbf";
  sink.put("\"");
  std::size_t written = 0;
  for (std::size_t at = 0; at < length; ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte >= ' ' && byte != '"' && byte != '\\') continue;
    sink.write(sink.context, text + written, at - written);
    written = at + 1;
    char escape[8];
    if (const char* known = byte == 0 ? nullptr : std::strchr(escaped, byte)) {
      std::snprintf(escape, sizeof escape, "\\%c", letters[known - escaped]);
    } else {
      std::snprintf(escape, sizeof escape, "\\u%04x", byte);
    }
    sink.put(escape);
  }
  sink.write(sink.context, text + written, length - written);
  sink.put("\"");
}

const Word* format_value(TextSink sink, const TypeInfo* type, const Word* words, Style style, Int decimals) {
  if (type == nullptr) return words;
  switch (type->kind) {
    case Kind::Bool: sink.put(*words != 0 ? "true" : "false"); return words + 1;
    case Kind::Enum:
      if (style == Style::Json) sink.put("\"");
      sink.put(type->fields[*words].name);
      if (style == Style::Json) sink.put("\"");
      return words + 1;
    case Kind::String: {
      const auto* text = reinterpret_cast<const char*>(words + 1);
      if (style == Style::Str || (style == Style::Cell && stands_bare_in_cell(text, *words))) {
        sink.write(sink.context, text, *words);
      } else {
        format_json_string(sink, text, *words);
      }
      return skip_value(type, words);
    }
    case Kind::List:
    case Kind::Map: return format_container(sink, type, words, decimals);
    case Kind::Struct: return format_struct(sink, type, words, style, decimals);
    case Kind::Int:
    case Kind::Real:
    case Kind::Time: format_number(sink, type->kind, *words, style, decimals);
  }
  return words + 1;
}

}  // namespace devs
