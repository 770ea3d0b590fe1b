#include "compiler/support/sources.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace devsc {
namespace {

constexpr std::size_t shown_before = 100;  // characters of a very long line around the place
constexpr std::size_t shown_in_all = 160;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

// Removes the first `count` characters from `text`, and returns them.
std::string_view take(std::string_view& text, std::size_t count) {
  std::size_t end = 0;
  for (; end < text.size() && count > 0; --count) {
    for (++end; end < text.size() && continues_character(text[end]);) ++end;
  }
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(end);
  return taken;
}

}  // namespace

FileId Sources::add(std::string name, std::string text, Origin origin) {
  std::vector<std::uint32_t> starts{0};
  for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
    starts.push_back(at + 1);
  }
  files_.push_back({std::move(name), std::move(text), origin, std::move(starts)});
  return FileId(files_.size() - 1);
}

std::string Sources::position(Location where) const {
  return fmt::format("{}:{}:{}", (*this)[where.file].name, where.line, where.column);
}

std::string_view Sources::line(Location where) const {
  const SourceFile& file = (*this)[where.file];
  if (where.line == 0 || where.line > file.line_starts.size()) return {};
  const std::size_t start = file.line_starts[where.line - 1];
  const std::size_t end = where.line < file.line_starts.size() ? file.line_starts[where.line] - 1 : file.text.size();
  std::string_view text = std::string_view(file.text).substr(start, end - start);
  if (text.ends_with('\r')) text.remove_suffix(1);
  return text;
}

std::string_view Sources::text(Location where) const {
  std::string_view rest = line(where);
  take(rest, where.column - 1);
  return take(rest, where.length);
}

std::string Sources::excerpt(Location where, bool colour) const {
  std::string_view rest = line(where);
  const std::size_t before = where.column - 1;
  const std::size_t skipped = before > shown_before ? before - shown_before : 0;
  take(rest, skipped);
  std::string shown(take(rest, shown_in_all));
  // Control characters from a model must not reach the terminal.
  std::ranges::replace_if(shown, [](unsigned char byte) { return byte < ' ' && byte != '\t'; }, ' ');

  std::string indent;
  std::string_view ahead = shown;
  for (const char byte : take(ahead, before - skipped)) {
    if (!continues_character(byte)) indent += byte == '\t' ? '\t' : ' ';
  }
  const auto room = static_cast<std::size_t>(std::ranges::count_if(ahead, std::not_fn(continues_character)));
  const std::size_t marked = std::max<std::size_t>(std::min<std::size_t>(where.length, room), 1);
  const std::string number = fmt::format("{:>5}", where.line);
  return fmt::format("{} | {}{}\n{} | {}{}^{}{}\n", number, shown, rest.empty() ? "" : "...",
                     std::string(number.size(), ' '), indent, colour ? "\033[1;32m" : "", std::string(marked - 1, '~'),
                     colour ? "\033[0m" : "");
}

}  // namespace devsc
