// The kernel's formatters, as strings.
#pragma once

#include <cmath>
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

inline std::string json_string(std::string_view text) {
  std::string json;
  format_json_string(sink_into(json), text.data(), text.size());
  return json;
}

// JSON has no numbers for `inf` and `nan`, so they are strings.
inline std::string json_real(double value) {
  return std::isfinite(value) ? real_text(value) : json_string(real_text(value));
}

// A JSON array of element(item) for each of `items`.
template <class Items, class Element>
std::string json_array(const Items& items, const Element& element) {
  std::string json = "[";
  for (const auto& item : items) json.append(json.size() == 1 ? "" : ",").append(element(item));
  return json + "]";
}

}  // namespace devs
