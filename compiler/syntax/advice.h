// Advice on syntax errors: for habits from other languages, and for members in the wrong place.
#pragma once

#include <optional>
#include <string>

namespace devsc {

// What the innermost braces hold.
enum class Within { File, Struct, Atomic, Coupled, Structure, Code };

// `statement` is the tokens around the error, each followed by a space. It starts with the `;` or brace before the
// statement. `@` stands before the token that was not expected, and `#` before that if a line ends there.
std::optional<std::string> advice_for(const std::string& statement, Within within);

}  // namespace devsc
