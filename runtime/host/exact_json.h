// The JSON of report files. Their numbers keep the model's own spelling, which a JSON library would put through a
// double: that holds 16 digits, and a time has 19.
#pragma once

#include <cmath>
#include <string>
#include <string_view>

#include "runtime/data/value_text.h"

namespace devs {

inline std::string json_string(std::string_view text) {
  std::string json;
  format_json_string(sink_into(json), text.data(), text.size());
  return json;
}

// JSON has no numbers for `inf` and `nan`, so they are strings.
inline std::string json_real(double value) {
  return std::isfinite(value) ? real_text(value) : json_string(real_text(value));
}

class JsonObject {
 public:
  JsonObject& add(std::string_view name, const std::string& json) {
    members_.append(members_.empty() ? "" : ", ").append(json_string(name)).append(": ").append(json);
    return *this;
  }
  std::string text() const { return "{" + members_ + "}"; }

 private:
  std::string members_;
};

// Each element is on a line of its own.
class JsonArray {
 public:
  void add(const std::string& json) { elements_.append(elements_.empty() ? "\n  " : ",\n  ").append(json); }
  std::string text() const { return "[" + elements_ + "]"; }

 private:
  std::string elements_;
};

}  // namespace devs
