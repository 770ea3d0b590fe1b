#include "compiler/syntax/repair.h"

#include <algorithm>
#include <set>

#include "compiler/syntax/lexemes.h"

namespace devsc {
namespace {

class Repairer {
 public:
  explicit Repairer(const std::string& text) : text_(text), lexemes_(read_lexemes(text)), added_(lexemes_.size()) {
    std::erase_if(lexemes_, [](const Lexeme& each) { return each.kind == Lexeme::Comment; });
    const auto count = [&](const char* sign) { return std::ranges::count(lexemes_, sign, &Lexeme::text); };
    missing_braces_ = count("{") - count("}");
  }

  std::string run() {
    for (std::size_t at = 0; at < lexemes_.size(); ++at) {
      if (at > 0 && lexemes_[at].line_breaks > 0) begin_line(at);
      take(at);
    }
    while (!open_.empty()) abandon_innermost(lexemes_.size() - 1);
    std::string mended;
    std::size_t copied = 0;
    for (std::size_t at = 0; at < lexemes_.size(); ++at) {
      const Lexeme& lexeme = lexemes_[at];
      mended.append(text_, copied, lexeme.offset - copied);
      mended += (blanked_.contains(at) ? std::string(lexeme.where.length, ' ') : lexeme.text) + added_[at];
      copied = lexeme.offset + lexeme.text.size();
    }
    return mended;
  }

 private:
  struct Open {
    std::size_t lexeme;
    std::uint32_t indent;  // of its line
  };

  char innermost() const { return open_.empty() ? '\0' : lexemes_[open_.back().lexeme].text[0]; }

  // `last` ends a line, so nothing moves.
  void abandon_innermost(std::size_t last) {
    if (innermost() == '{') {
      added_[last] += '}';
      --missing_braces_;
    } else {
      blanked_.insert(open_.back().lexeme);
    }
    open_.pop_back();
  }

  // A line that is indented no deeper than that of an open bracket, and does not close it, shows that it never is.
  void begin_line(std::size_t at) {
    const Lexeme& first = lexemes_[at];
    indent_ = first.where.column;
    const bool closes = first.text == "}" || first.text == ")" || first.text == "]";
    while (innermost() == '{' && missing_braces_ > 0 && indent_ + (closes ? 1 : 0) <= open_.back().indent)
      abandon_innermost(at - 1);
  }

  void take(std::size_t at) {
    const Lexeme& lexeme = lexemes_[at];
    const char sign = lexeme.kind == Lexeme::Sign && lexeme.text.size() == 1 ? lexeme.text[0] : '\0';
    if (lexeme.kind == Lexeme::Stray) blanked_.insert(at);
    // Only `[x; n]` has a `;` in brackets.
    const bool ends_line = at + 1 == lexemes_.size() || lexemes_[at + 1].line_breaks > 0;
    while ((innermost() == '(' && (sign == ';' || sign == '}')) ||
           (innermost() == '[' && (sign == '}' || (sign == ';' && ends_line))))
      abandon_innermost(at);
    if (sign == '(' || sign == '[' || sign == '{') open_.push_back({at, indent_});
    if (sign != ')' && sign != ']' && sign != '}') return;
    if (innermost() == (sign == ')' ? '(' : sign == ']' ? '[' : '{')) {
      open_.pop_back();
    } else {
      blanked_.insert(at);
    }
  }

  const std::string& text_;
  std::vector<Lexeme> lexemes_;
  std::vector<std::string> added_;  // after each lexeme
  std::set<std::size_t> blanked_;
  std::vector<Open> open_;
  std::ptrdiff_t missing_braces_;
  std::uint32_t indent_ = 1;
};

}  // namespace

std::string repaired(const std::string& text) { return Repairer(text).run(); }

}  // namespace devsc
