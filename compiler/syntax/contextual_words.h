// Decides where `start`, `wait`, `until`, `try`, `after`, `when`, `defer`, `dynamic`, `new`, `delete`, `extern` and
// `impure` are keywords, and where `<` opens a model's type arguments, and gives those tokens the types that the
// grammar expects. Everywhere else they stay names and a comparison.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "antlr4-runtime.h"

namespace devsc {

// A decision steps over whole brackets and stops within its statement, so all of them together take linear time.
class ContextualWords {
 public:
  explicit ContextualWords(antlr4::BufferedTokenStream& tokens) : tokens_(tokens) {}

  // Once all tokens are read: pairs the brackets, and finds each `start`, `dynamic` and `extern`.
  void scan();
  // The parser calls these where a statement begins, and where an arm of a `try` could.
  void at_statement(std::size_t token);
  void at_arm(std::size_t token);
  // Likewise where a coupling's target begins, and after a name in an expression. `makes_component` says whether a
  // model with arguments could stand there.
  void at_target(std::size_t token);
  void after_name(std::size_t token, const std::function<bool()>& makes_component);

 private:
  std::string text(std::size_t token) const;
  bool is_word(std::size_t token) const;
  bool assigns(std::size_t token) const;
  bool begins_call_or_assignment(std::size_t token) const;
  void pair_angles();
  void make_keyword(std::size_t token, std::size_t type);

  antlr4::BufferedTokenStream& tokens_;
  std::vector<std::size_t> after_;                  // the token after each one, or after the bracket that closes it
  std::map<std::size_t, std::size_t> after_types_;  // for each `<` that is closed with only types between
};

}  // namespace devsc
