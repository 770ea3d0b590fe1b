// Reads the values that have no parts: bools, numbers, times, enum members and strings.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/kernel/type_info.h"

namespace devs {

// Its functions throw BadValue.
class ScalarReader {
 public:
  explicit ScalarReader(Int decimals) : decimals_(decimals) {}

  // `type` is any that takes one word.
  Word read(const TypeInfo& type, std::string_view text);
  Time read_time(std::string_view text);

  // What to say about the first time that was no whole number of ticks. It is given only once.
  std::optional<std::string> take_warning() { return warning_ ? std::exchange(warning_, {}) : std::nullopt; }

 private:
  Int decimals_;
  bool has_rounded_ = false;
  std::optional<std::string> warning_;
};

void append_string(std::string_view text, std::vector<Word>& out);

// Appends what a field is when it is left out.
void append_initial(const FieldInfo& field, std::vector<Word>& out);

}  // namespace devs
