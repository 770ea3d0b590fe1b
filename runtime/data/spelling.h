#pragma once

#include <algorithm>
#include <string_view>

namespace devs {

inline std::string_view trimmed(std::string_view text) {
  const auto is_space = [](char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

inline char lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline bool equal_but_for_case(std::string_view first, std::string_view second) {
  return std::ranges::equal(first, second, {}, lower_case, lower_case);
}

inline bool has_extension(std::string_view path, std::string_view extension) {
  return path.size() >= extension.size() && equal_but_for_case(path.substr(path.size() - extension.size()), extension);
}

}  // namespace devs
