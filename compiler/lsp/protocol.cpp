#include "compiler/lsp/protocol.h"

#include <llvm/ADT/StringExtras.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "runtime/data/input_error.h"
#include "runtime/data/input_file.h"

namespace devsc::lsp {
namespace {

constexpr std::string_view scheme = "file://";
constexpr std::size_t longest_header = 1 << 16;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }
std::size_t units_of(char byte) {
  return continues_character(byte) ? 0 : static_cast<unsigned char>(byte) >= 0xf0 ? 2 : 1;
}

}  // namespace

bool Channel::read_more() { return devs::InputFile("-").read_more(unread_); }

std::optional<std::string> Channel::receive() {
  std::size_t end = 0;
  while ((end = unread_.find("\r\n\r\n")) == std::string::npos && unread_.size() <= longest_header) {
    if (!read_more()) return {};
  }
  constexpr llvm::StringRef name = "content-length:";
  const llvm::StringRef header = llvm::StringRef(unread_).take_front(end);
  llvm::StringRef value = header.substr(header.find_insensitive(name)).substr(name.size()).ltrim();
  std::size_t length = 0;
  if (end == std::string::npos || value.consumeInteger(10, length))
    throw devs::InputError("a message on standard input has no Content-Length; `devsc lsp` is for an editor to start");
  for (end += 4; unread_.size() - end < length;) {
    if (!read_more()) return {};
  }
  std::string body = unread_.substr(end, length);
  unread_.erase(0, end + length);
  return body;
}

bool Channel::has_more() const {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return !unread_.empty() || poll(&input, 1, 0) > 0;
}

void Channel::send(Json message) {
  message["jsonrpc"] = "2.0";
  const std::string body = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::cout << "Content-Length: " << body.size() << "\r\n\r\n" << body << std::flush;
}

std::string path_of(const std::string& uri) {
  if (!uri.starts_with(scheme)) return uri;
  std::string path;
  for (std::size_t at = std::min(uri.find('/', scheme.size()), uri.size()); at < uri.size(); ++at) {
    std::uint8_t byte = uri[at];
    if (byte == '%' && at + 2 < uri.size() && llvm::tryGetHexFromNibbles(uri[at + 1], uri[at + 2], byte)) at += 2;
    path += static_cast<char>(byte);
  }
  return path;
}

std::string uri_of(const std::string& path) {
  if (!path.starts_with('/')) return path;
  std::string uri(scheme);
  for (const char letter : path)
    uri += llvm::isAlnum(letter) || llvm::StringRef("/-._~").contains(letter)
               ? std::string(1, letter)
               : "%" + llvm::toHex(llvm::StringRef(&letter, 1));
  return uri;
}

Json range_of(const Sources& sources, Location where) {
  const std::uint32_t line = std::max(where.line, 1U);
  const auto position = [&](std::uint32_t characters) -> Json {
    std::size_t units = 0;
    for (const char byte : sources.text({where.file, line, 1, characters})) units += units_of(byte);
    return {{"line", line - 1}, {"character", units}};
  };
  const std::uint32_t before = std::max(where.column, 1U) - 1;
  return {{"start", position(before)}, {"end", position(before + where.length)}};
}

std::size_t offset_of(std::string_view text, const Json& position) {
  std::size_t offset = 0;
  for (auto lines = position.at("line").get<std::size_t>(); lines > 0 && offset < text.size(); --lines)
    offset = std::min(text.find('\n', offset), text.size() - 1) + 1;
  auto units = position.at("character").get<std::size_t>();
  for (; offset < text.size() && text[offset] != '\n' && text[offset] != '\r' && units >= units_of(text[offset]);
       ++offset)
    units -= units_of(text[offset]);
  return offset;
}

Location place_at(std::string_view text, std::size_t offset, FileId file) {
  const std::string_view before = text.substr(0, offset);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  return {file, static_cast<std::uint32_t>(std::ranges::count(before, '\n') + 1),
          static_cast<std::uint32_t>(std::ranges::count_if(line, std::not_fn(continues_character)) + 1), 0};
}

}  // namespace devsc::lsp
