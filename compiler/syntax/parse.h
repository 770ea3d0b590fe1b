// Turns a source file into its syntax tree.
#pragma once

#include "compiler/support/diagnostics.h"
#include "compiler/syntax/ast.h"

namespace devsc {

// Drops a byte-order mark, and reads a lone carriage return as a line break.
std::string normalise_source(std::string text);

// Reports an error and throws CompileFailure unless the file is UTF-8 text, which it returns.
const std::string& require_utf8(FileId file, Diagnostics& diagnostics);

// Reports every syntax error, and gives all that can still be read. Throws CompileFailure only if that is nothing.
ast::File parse_leniently(FileId file, Diagnostics& diagnostics);

// These report every syntax error, and then throw CompileFailure.
ast::File parse_file(FileId file, Diagnostics& diagnostics);
ast::Expr parse_expression(FileId file, Diagnostics& diagnostics);
// What follows the word `property`.
ast::Declaration parse_property(FileId file, Diagnostics& diagnostics);

}  // namespace devsc
