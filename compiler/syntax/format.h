// Lays a file out in the style of the examples. docs/editors.md states the rules.
#pragma once

#include <string>

#include "compiler/support/diagnostics.h"

namespace devsc {

// `text` is as it was saved, and keeps its kind of line end and its byte-order mark. Reports every syntax error, and
// then throws CompileFailure.
std::string formatted(const std::string& name, const std::string& text, Diagnostics& diagnostics);

}  // namespace devsc
