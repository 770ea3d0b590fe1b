// Values as a command line gives them, to devsc and to a built program alike.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/data/dates.h"

namespace devs {

// A number, time, bool, enum member, string, list of numbers or `none`, in wire form. Throws BadValue.
std::vector<Word> read_literal(const TypeInfo& declared, std::string text, const TimeBase& base);

// The same literal as the language spells it too: `90s` for `90`, `0.5` for `.5`. Any other text stays as it is.
std::string respelled_as_source(const TypeInfo& declared, const std::string& text, const TimeBase& base);

// What a JSON string says, if `text` is one. JSON has all the language's escapes, and more.
std::optional<std::string> unquoted(const std::string& text);

}  // namespace devs
