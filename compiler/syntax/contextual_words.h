// Decides where `start`, `wait`, `until`, `try`, `after`, `when` and `defer` are keywords, and gives those tokens the
// types that the grammar expects. Everywhere else they stay names.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "antlr4-runtime.h"

namespace devsc {

// A decision steps over whole brackets and stops within its statement, so all of them together take linear time.
class ContextualWords {
 public:
  explicit ContextualWords(antlr4::BufferedTokenStream& tokens) : tokens_(tokens) {}

  // Once all tokens are read: pairs the brackets, and finds each `start`.
  void scan();
  // The parser calls these where a statement begins, and where an arm of a `try` could.
  void at_statement(std::size_t token);
  void at_arm(std::size_t token);

 private:
  std::string text(std::size_t token) const;
  bool is_word(std::size_t token) const;
  bool assigns(std::size_t token) const;
  bool begins_call_or_assignment(std::size_t token) const;
  void make_keyword(std::size_t token, std::size_t type);

  antlr4::BufferedTokenStream& tokens_;
  std::vector<std::size_t> after_;  // the token after each one, or after the bracket that closes it
};

}  // namespace devsc
