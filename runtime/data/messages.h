// The wording that all errors and warnings about the user's files share.
#pragma once

#include <string>
#include <string_view>

#include "runtime/data/input_error.h"

namespace devs {

// Text that is no value of the wanted type. what() is only the cause: whoever catches it knows the place.
class BadValue : public std::runtime_error {
 public:
  explicit BadValue(const std::string& cause, std::size_t line = 1) : std::runtime_error(cause), line(line) {}

  std::size_t line;  // within the text
};

InputError error_at(const std::string& file, std::size_t line, const std::string& cause);
void warn_at(const std::string& file, std::size_t line, const std::string& cause);

// "error: cannot `verb` `file`: " and the system's words for `code`, a value of errno.
InputError cannot(const std::string& verb, const std::string& file, int code);

// The user's text made fit for a terminal: valid UTF-8, without control characters, cut after `limit` bytes.
std::string printable(std::string_view text, std::size_t limit);

// The same, short and in backticks.
std::string backticked(std::string_view text);

// The first few names of `items`, joined by commas.
template <class Items>
std::string names_of(const Items& items) {
  constexpr std::size_t shown = 12;
  std::string names;
  std::size_t count = 0;
  for (const auto& item : items) {
    if (count == shown) return names + ", ...";
    names.append(count++ == 0 ? "" : ", ").append(item.name);
  }
  return count == 0 ? "none" : names;
}

}  // namespace devs
