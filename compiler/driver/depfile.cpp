#include "compiler/driver/depfile.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "runtime/data/input_error.h"

namespace devsc {
namespace {

namespace fs = std::filesystem;

// Ninja ends a name at each of these, and knows no escape for them. Make reads `;` and `|` as its own syntax.
constexpr const char* unreadable_letters = "'\"&;<>?*^`|";

// Make takes a line for an assignment if a `=` is before the colon or in the first name after it, and ninja would keep
// the backslash of `\=`. So this name, of a file that is always there, goes before such a one.
constexpr const char* harmless_name = "/dev/null ";

bool has_any_of(const std::string& path, const char* letters) {
  return path.find_first_of(letters) != std::string::npos;
}

void warn_of(const std::string& path, const char* letters) {
  if (!has_any_of(path, letters)) return;
  fmt::print(stderr, "warning: --depfile: make or ninja may misread the `{}` in {}; use a path without it\n",
             path[path.find_first_of(letters)], path);
}

std::string escaped(const std::string& path) {
  if (has_any_of(path, "\n\r\t"))
    throw devs::InputError("--depfile cannot list a path with a line break or a tab: " + path);
  warn_of(path, unreadable_letters);
  std::string word;
  std::size_t backslashes = 0;
  for (const char letter : path) {
    // Backslashes stand for themselves, but for those just before an escaped letter.
    if (letter == ' ' || letter == '#' || letter == ':') word.append(backslashes + 1, '\\');
    if (letter == '$') word += '$';
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    word += letter;
  }
  return word;
}

// Absolute, so that it suits a build tool in any folder, unless only the way from the working folder is readable.
std::string listed_path(const fs::path& source) {
  // Build tools fold `folder/..` away, which is wrong if the folder is a link.
  const fs::path whole = fs::weakly_canonical(fs::absolute(source).parent_path()) / source.filename();
  if (source.is_absolute() || !has_any_of(whole, unreadable_letters)) return whole;
  const fs::path relative = whole.lexically_proximate(fs::current_path());
  return has_any_of(relative, unreadable_letters) ? whole : relative;
}

}  // namespace

// Each source that can gets an empty rule as well, so that make goes on when one has been deleted.
std::string depfile_rules(const std::string& target, const std::vector<std::string>& sources) {
  warn_of(target, "=");
  std::string rule = escaped(target) + ":", empty_rules;
  for (const std::string& source : sources) {
    const std::string word = escaped(listed_path(source));
    const bool has_sign = has_any_of(word, "=");
    rule += " \\\n  " + (has_sign ? harmless_name + word : word);
    if (!has_sign) empty_rules += word + ":\n";
  }
  return rule + "\n" + empty_rules;
}

}  // namespace devsc
