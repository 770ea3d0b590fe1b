// The kernel's formatters, as strings.
#pragma once

#include <string>
#include <string_view>

#include "runtime/kernel/text.h"

namespace devs {

inline std::string value_text(const TypeInfo* type, const Word* words, Style style, Int decimals) {
  std::string text;
  format_value(sink_into(text), type, words, style, decimals);
  return text;
}

inline std::string time_text(Time time, Int decimals) {
  char text[max_number_length];
  return {text, format_time(text, time, decimals)};
}

inline std::string real_text(double value) {
  char text[max_number_length];
  return {text, format_real(text, value)};
}

}  // namespace devs
