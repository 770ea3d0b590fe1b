// The statement that is being typed, made whole with caret_name where the caret is.
#pragma once

#include "compiler/lsp/analysis.h"
#include "compiler/syntax/lexemes.h"

namespace devsc::lsp {

class Typing {
 public:
  Typing(const Workspace& workspace, const std::string& path, std::size_t offset);

  // The statement's lexemes before the word at the caret.
  const std::vector<Lexeme>& before() const { return before_; }
  // Null unless the caret is in one.
  const Lexeme* comment_or_string() const { return inside_ ? &*inside_ : nullptr; }
  std::size_t offset() const { return offset_; }

  // Of the text with some ending in which the caret's name is parsed, or of the last that was tried.
  std::unique_ptr<Analysis> analyse() const;

 private:
  bool is_in_endpoint() const;
  std::vector<std::string> endings() const;

  const Workspace& workspace_;
  const std::string& path_;
  const std::string& text_;
  std::size_t offset_;
  std::size_t word_start_, word_end_;
  std::optional<Lexeme> inside_;
  std::vector<Lexeme> before_;
  std::vector<Lexeme> rest_;  // of its line
  std::string unclosed_;      // the closers that the statement lacks
  int depth_ = 0;             // of the brackets that are open in it
  bool is_in_coupled_ = false;
};

}  // namespace devsc::lsp
