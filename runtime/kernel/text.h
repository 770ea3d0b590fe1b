// Writes values as text: the one formatter behind segment cells, report files, str() and print().
#pragma once

#include "runtime/kernel/type_info.h"

namespace devs {

struct TextSink {
  void* context;
  void (*write)(void* context, const char* text, std::size_t length);

  void put(const char* text) const { write(context, text, __builtin_strlen(text)); }
};

// A sink that appends to anything with append(text, length), such as a std::string.
template <class Text>
TextSink sink_into(Text& text) {
  return {&text, [](void* to, const char* piece, std::size_t size) { static_cast<Text*>(to)->append(piece, size); }};
}

enum class Style {
  Cell,  // a segment file's value cell, before CSV quoting
  Json,
  Str,  // as Cell, but a string stays as it is and a time gets an `s`
};

// Writes the value in wire form at `words`, and returns the word after it.
const Word* format_value(TextSink sink, const TypeInfo* type, const Word* words, Style style, Int decimals);

void format_json_string(TextSink sink, const char* text, std::size_t length);

// These write at most `max_number_length` characters and no terminator, and return the end.
inline constexpr std::size_t max_number_length = 32;
char* format_int(char* out, Int value);
char* format_real(char* out, double value);             // as std::to_chars, but every NaN is `nan`
char* format_time(char* out, Time time, Int decimals);  // exact decimal seconds, or `inf`

}  // namespace devs
