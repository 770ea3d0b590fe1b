// A file as the words and signs that it is written in, with its comments.
#pragma once

#include <string>
#include <vector>

#include "compiler/support/diagnostics.h"

namespace devsc {

struct Lexeme {
  enum Kind { Word, Sign, Literal, Comment, Stray };

  Kind kind = Sign;
  std::string text;
  Location where;
  std::size_t offset = 0;         // in bytes
  std::uint32_t line_breaks = 0;  // between it and the one before

  // What the grammar says of it; only after parse_lexemes().
  bool hugs_left = false;  // no space stands before it
  bool hugs_right = false;
  bool begins_statement = false;  // or a declaration, or an arm of a `match` statement
  bool begins_item = false;       // a member of an enum, or an arm of a `match` expression
  bool begins_arm = false;        // `else`, or an arm of a `try`
};

// Of any text that is UTF-8.
std::vector<Lexeme> read_lexemes(const std::string& text);

// Reports every syntax error, and then throws CompileFailure.
std::vector<Lexeme> parse_lexemes(FileId file, Diagnostics& diagnostics);

}  // namespace devsc
