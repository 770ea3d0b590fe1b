// Only white space changes. Every decision follows from the lexemes and from the line breaks that are kept, and none
// from the spaces that were there, so a second pass changes nothing.
#include "compiler/syntax/format.h"

#include <algorithm>

#include "compiler/syntax/lexemes.h"
#include "compiler/syntax/parse.h"

namespace devsc {
namespace {

constexpr std::size_t widest_line = 120;
constexpr std::size_t indent_step = 2;
constexpr std::size_t gap_before_comment = 2;

struct Line {
  std::string code = {};
  std::size_t width = 0;     // of the code, in characters
  std::string comment = {};  // that ends it, after some code
};

bool opens(const Lexeme& lexeme) { return lexeme.text == "{" || lexeme.text == "(" || lexeme.text == "["; }
bool closes(const Lexeme& lexeme) { return lexeme.text == "}" || lexeme.text == ")" || lexeme.text == "]"; }
bool is_comment(const Lexeme& lexeme) { return lexeme.kind == Lexeme::Comment; }

bool has_space(const Lexeme& left, const Lexeme& right) {
  if (is_comment(left) || is_comment(right)) return true;
  return !left.hugs_right && !right.hugs_left && (left.text != "{" || right.text != "}");
}

class Layout {
 public:
  explicit Layout(std::vector<Lexeme> lexemes) : lexemes_(std::move(lexemes)), partners_(lexemes_.size()) {
    std::vector<std::size_t> open;
    for (std::size_t at = 0; at < lexemes_.size(); ++at) {
      if (opens(lexemes_[at])) open.push_back(at);
      if (closes(lexemes_[at])) {
        partners_[partners_[at] = open.back()] = at;
        open.pop_back();
      }
      if (at > 0 && joins_line_before(at)) lexemes_[at].line_breaks = 0;
      const Lexeme& lexeme = lexemes_[at];
      breaks_up_to_.push_back((at == 0 ? 0 : breaks_up_to_.back()) + lexeme.line_breaks +
                              std::ranges::count(lexeme.text, '\n'));
      ends_.push_back((at == 0 ? 0 : ends_.back() + (has_space(lexemes_[at - 1], lexeme) ? 1 : 0)) +
                      lexeme.where.length);
    }
  }

  std::vector<Line> lines() {
    for (std::size_t at = 0; at < lexemes_.size(); ++at) place(at);
    return std::move(lines_);
  }

 private:
  struct Bracket {
    std::size_t outer = 0;      // the indentation of its closer
    std::size_t inner = 0;      // and of a line that begins something in it
    std::size_t statement = 0;  // of the line on which the present statement in it began
    bool is_brace = true;
    bool is_spread = true;  // then each of its statements begins a line
  };

  bool spans_lines(std::size_t opener) const { return breaks_up_to_[partners_[opener]] > breaks_up_to_[opener]; }

  bool joins_line_before(std::size_t at) const {
    const Lexeme& lexeme = lexemes_[at];
    const Lexeme& before = lexemes_[at - 1];
    if (is_comment(before)) return false;
    if (lexeme.begins_arm) return before.text == "}" && spans_lines(partners_[at - 1]);
    return lexeme.text == "{" || lexeme.text == ";" || lexeme.text == "," || (lexeme.text == "}" && before.text == "{");
  }

  bool begins_line(std::size_t at) const {
    const Lexeme& lexeme = lexemes_[at];
    if (at == 0 || (lexeme.begins_arm && after_spread_ && lexemes_[at - 1].text == "}")) return at == 0;
    const Bracket& around = open_.back();
    const bool follows_brace = lexemes_[at - 1].text == "{" && !is_comment(lexeme);
    const bool follows_comment = is_comment(lexemes_[at - 1]) && lines_.back().width == leading_comments_end_;
    return lexeme.line_breaks > 0 ||
           (around.is_brace && around.is_spread &&
            (follows_brace || lexeme.text == "}" || (lexeme.begins_statement && !follows_comment)));
  }

  std::size_t indent_of(std::size_t at) const {
    const Bracket& around = open_.back();
    if (closes(lexemes_[at])) return around.outer;
    const auto code =
        std::find_if_not(lexemes_.begin() + static_cast<std::ptrdiff_t>(next_code(at)), lexemes_.end(), is_comment);
    if (code == lexemes_.end() || closes(*code) || code->begins_statement || code->begins_item) return around.inner;
    if (!around.is_brace) return around.inner;
    return around.statement + (code->begins_arm || code->text == "{" ? 0 : indent_step);
  }

  std::size_t next_code(std::size_t at) const {
    for (next_code_ = std::max(next_code_, at); next_code_ < lexemes_.size() && is_comment(lexemes_[next_code_]);)
      ++next_code_;
    return next_code_;
  }

  void place(std::size_t at) {
    const Lexeme& lexeme = lexemes_[at];
    const bool is_first = begins_line(at);
    if (is_first) {
      if (at > 0 && lexeme.line_breaks > 1 && !opens(lexemes_[at - 1]) && !closes(lexeme)) lines_.emplace_back();
      indent_ = indent_of(at);
      lines_.push_back({std::string(indent_, ' '), indent_});
    } else if (lexeme.text.starts_with("//")) {
      lines_.back().comment = lexeme.text;
      return;
    }
    Line& line = lines_.back();
    const bool leads = is_comment(lexeme) && (is_first || line.width == leading_comments_end_);
    const bool spaced = !is_first && has_space(lexemes_[at - 1], lexeme);
    line.code += (spaced ? " " : "") + lexeme.text;
    line.width += (spaced ? 1 : 0) + lexeme.where.length;
    leading_comments_end_ = leads ? line.width : 0;
    if (lexeme.begins_statement || lexeme.begins_item) open_.back().statement = indent_;
    if (opens(lexeme)) open(at);
    if (!closes(lexeme)) return;
    after_spread_ = open_.back().is_spread;
    open_.pop_back();
  }

  // What a bracket holds is indented if it begins on the next line, and is otherwise lined up after the bracket.
  void open(std::size_t at) {
    const std::size_t column = lines_.back().width;
    const Lexeme& next = lexemes_[at + 1];
    if (lexemes_[at].text == "{") {
      const std::size_t outer = open_.back().is_brace ? open_.back().statement : indent_;
      const bool fits = column + ends_[partners_[at]] - ends_[at] <= widest_line || next.text == "}";
      open_.push_back({outer, outer + indent_step, outer + indent_step, true, spans_lines(at) || !fits});
      return;
    }
    const bool ends_line = next.line_breaks > 0 || next.text.starts_with("//");
    open_.push_back({indent_, ends_line ? indent_ + indent_step : column, indent_, false, false});
  }

  std::vector<Lexeme> lexemes_;
  std::vector<std::size_t> partners_;      // of each bracket
  std::vector<std::size_t> breaks_up_to_;  // and in each lexeme
  std::vector<std::size_t> ends_;          // of each, were all on one line
  std::vector<Bracket> open_{1};
  std::vector<Line> lines_;
  std::size_t indent_ = 0;
  std::size_t leading_comments_end_ = 0;
  mutable std::size_t next_code_ = 0;
  bool after_spread_ = false;
};

std::string_view without_trailing_space(std::string_view text) {
  return text.substr(0, text.find_last_not_of(" \t\f") + 1);
}

// The comments that end neighbouring lines are lined up, as far as they then fit.
std::string joined(const std::vector<Line>& lines) {
  std::string text;
  for (auto first = lines.begin(); first != lines.end();) {
    auto end = first + 1;
    std::size_t column = first->width, longest = without_trailing_space(first->comment).size();
    for (; !first->comment.empty() && end != lines.end() && !end->comment.empty(); ++end) {
      longest = std::max(longest, without_trailing_space(end->comment).size());
      if (std::max(column, end->width) + gap_before_comment + longest > widest_line) break;
      column = std::max(column, end->width);
    }
    for (; first != end; ++first) {
      const std::string gap(first->comment.empty() ? 0 : column - first->width + gap_before_comment, ' ');
      text.append(without_trailing_space(first->code + gap + first->comment)) += '\n';
    }
  }
  return text;
}

}  // namespace

std::string formatted(const std::string& name, const std::string& text, Diagnostics& diagnostics) {
  std::string plain = normalise_source(text);
  const bool has_crlf = plain.find("\r\n") < plain.find('\n');
  std::erase(plain, '\r');
  const FileId file = diagnostics.sources().add(name, std::move(plain), Origin::Disk);
  std::string result = text.starts_with("\xef\xbb\xbf") ? "\xef\xbb\xbf" : "";
  for (const char letter : joined(Layout(parse_lexemes(file, diagnostics)).lines())) {
    if (letter == '\n' && has_crlf) result += '\r';
    result += letter;
  }
  return result;
}

}  // namespace devsc
