#include "compiler/lsp/caret.h"

#include <algorithm>

namespace devsc::lsp {
namespace {

bool is_any(const std::string& word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

}  // namespace

Typing::Typing(const Workspace& workspace, const std::string& path, std::size_t offset)
    : workspace_(workspace),
      path_(path),
      text_(*workspace.options.disk.given.at(path)),
      offset_(offset),
      word_start_(offset),
      word_end_(offset) {
  std::string open;
  std::ptrdiff_t surplus = 0;  // of opening brackets in the whole file
  for (Lexeme& lexeme : read_lexemes(text_)) {
    const std::size_t end = lexeme.offset + lexeme.text.size();
    const std::string word = lexeme.text;
    surplus += is_any(word, {"(", "["}) ? 1 : is_any(word, {")", "]"}) ? -1 : 0;
    const bool is_open_ended = lexeme.kind == Lexeme::Stray || word.starts_with("//");
    if (lexeme.kind == Lexeme::Word && lexeme.offset <= offset && offset <= end) {
      word_start_ = lexeme.offset;
      word_end_ = end;
    } else if (lexeme.kind != Lexeme::Sign && lexeme.offset < offset && offset < end + (is_open_ended ? 1 : 0)) {
      inside_ = std::move(lexeme);
    } else if (lexeme.kind == Lexeme::Comment) {
      continue;
    } else if (lexeme.offset >= offset) {
      if (lexeme.offset < text_.find('\n', offset)) rest_.push_back(std::move(lexeme));
    } else if (is_any(word, {"{", "}"}) || (word == ";" && !open.ends_with(']'))) {
      before_.clear();
      open.clear();
    } else {
      if (is_any(word, {"atomic", "coupled", "struct"})) is_in_coupled_ = word == "coupled";
      if (is_any(word, {"(", "["})) open += word == "(" ? ')' : ']';
      if (is_any(word, {")", "]"}) && !open.empty()) open.pop_back();
      before_.push_back(std::move(lexeme));
    }
  }
  depth_ = static_cast<int>(open.size());
  unclosed_.assign(open.rbegin(), open.rbegin() + std::clamp<std::ptrdiff_t>(surplus, 0, depth_));
}

bool Typing::is_in_endpoint() const {
  const auto leaves = [](const Lexeme& each) {
    return is_any(each.text, {"=", ":", "if", "for", "invariant", "accepting", "assert", "select"});
  };
  return is_in_coupled_ && depth_ == 0 && std::ranges::none_of(before_, leaves);
}

// Each is what follows the name, with `|` where the rest of the line stands. The likeliest is first.
std::vector<std::string> Typing::endings() const {
  const std::string first = before_.empty() ? "" : before_.front().text;
  const std::string last = before_.empty() ? "" : before_.back().text;
  const bool is_called = !rest_.empty() && rest_[0].text == "(";
  const bool is_type = last == "." && before_.size() > 2 && before_.end()[-3].text == ":" &&
                       is_any(first, {"in", "out", "state", "let", "var"});
  // The checker offers a value's methods only for a call.
  const std::string call =
      !is_called && !is_type && ((last == "." && !is_in_endpoint()) || last == "start") ? "()" : "";
  const bool has_arrow = std::ranges::count(before_, "->", &Lexeme::text) > 0;
  const std::string stop =
      is_any(first, {"if", "else", "while", "for", "external", "after", "when", "fn", "process", "atomic", "coupled"})
          ? " {}"
      : first == "match"               ? " { _ => {} }"
      : is_in_endpoint() && !has_arrow ? " -> _;"
                                       : ";";
  const bool is_finished = !rest_.empty() && (is_any(rest_.back().text, {";", "{", ","}) ||
                                              std::ranges::count(rest_, ";", &Lexeme::text) > 0);
  const bool only_closes = !rest_.empty() && rest_[0].text == "}";
  const std::string whole = call + unclosed_ + "|";
  const std::string stopped = only_closes ? call + unclosed_ + stop + "|" : whole + stop;
  const bool goes_on = is_finished || depth_ > std::ssize(unclosed_) + std::ssize(rest_);
  return {goes_on ? whole : stopped, goes_on ? stopped : whole, call + " => {}|", call + " => 0,|", "|"};
}

std::unique_ptr<Analysis> Typing::analyse() const {
  const std::size_t line_end = rest_.empty() ? word_end_ : rest_.back().offset + rest_.back().text.size();
  std::unique_ptr<Analysis> analysis;
  for (std::string ending : endings()) {
    ending.replace(ending.find('|'), 1, text_, word_end_, line_end - word_end_);
    analysis = std::make_unique<Analysis>(
        workspace_, path_, text_.substr(0, word_start_) + std::string(caret_name) + ending + text_.substr(line_end));
    if (analysis->index().caret) break;
  }
  return analysis;
}

}  // namespace devsc::lsp
