// The Language Server Protocol's messages, positions and names of files.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "compiler/support/sources.h"

namespace devsc::lsp {

using Json = nlohmann::json;

// The answer to a request is this error.
struct Refusal {
  enum Code { Unreadable = -32700, UnknownMethod = -32601, BadParameters = -32602, Bug = -32603, Failed = -32803 };

  Code code;
  std::string message;
};

// Over standard input and output.
class Channel {
 public:
  // Nothing at the end of the input. Throws devs::InputError if that is no stream of messages.
  std::optional<std::string> receive();
  bool has_more() const;
  static void send(Json message);

 private:
  bool read_more();

  std::string unread_;
};

// For any other scheme than `file`, the URI stands for itself.
std::string path_of(const std::string& uri);
std::string uri_of(const std::string& path);

// The protocol counts from 0, and in units of UTF-16.
Json range_of(const Sources& sources, Location where);
// In bytes, within the text.
std::size_t offset_of(std::string_view text, const Json& position);
Location place_at(std::string_view text, std::size_t offset, FileId file);

}  // namespace devsc::lsp
