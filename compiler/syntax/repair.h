// Makes half-typed text fit to parse, so that the rest of it can still be checked.
#pragma once

#include <string>

namespace devsc {

// Blanks what is no token and the brackets that have no partner, and closes the braces that are left open. All that
// stays keeps its line and column.
std::string repaired(const std::string& text);

}  // namespace devsc
