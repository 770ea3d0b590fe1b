#include "runtime/data/messages.h"

#include <utf8.h>

#include <cstdio>
#include <system_error>

namespace devs {

InputError error_at(const std::string& file, std::size_t line, const std::string& cause) {
  return InputError(file + ":" + std::to_string(line), cause);
}

void warn_at(const std::string& file, std::size_t line, const std::string& cause) {
  std::fprintf(stderr, "%s:%zu: warning: %s\n", file.c_str(), line, cause.c_str());
}

InputError cannot(const std::string& verb, const std::string& file, int code) {
  return InputError("cannot " + verb + " " + file + ": " + std::generic_category().message(code));
}

std::string printable(std::string_view text, std::size_t limit) {
  // The space ends a character that the cut has split, which utf8cpp would throw on.
  std::string valid = utf8::replace_invalid(std::string(text.substr(0, limit)) + " ");
  valid.pop_back();
  std::string shown;
  for (const unsigned char byte : valid) {
    char piece[8];
    std::snprintf(piece, sizeof piece, byte < ' ' || byte == 0x7f ? "\\x%02x" : "%c", byte);
    shown += piece;
  }
  return text.size() > limit ? shown + "..." : shown;
}

std::string backticked(std::string_view text) { return "`" + printable(text, 60) + "`"; }

}  // namespace devs
