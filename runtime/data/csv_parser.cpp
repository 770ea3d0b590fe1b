#include "runtime/data/csv_parser.h"

#include <algorithm>
#include <utility>

#include "runtime/data/spelling.h"

namespace devs {
namespace {

std::size_t count_line_ends(std::string_view text) {
  std::size_t count = std::ranges::count(text, '\n');
  for (std::size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1))
    count += text.substr(at).starts_with("\r\n") ? 0 : 1;
  return count;
}

bool is_space(char letter) { return letter == ' ' || letter == '\t'; }

}  // namespace

void CsvParser::feed(std::string_view text) {
  drop_complete_rows();
  const auto is_special = [this](char letter) {
    return letter == '"' || (state_ == State::Plain && ends_cell(letter));
  };
  for (const char* at = text.begin(); at != text.end() && fault_.empty();) {
    if (state_ == State::Plain || state_ == State::Quoted) {
      const char* end = std::find_if(at, text.end(), is_special);
      text_.append(at, end);
      at = end;
      if (at == text.end()) break;
    }
    take(*at++);
  }
  if (fault_.empty()) check_row_size();
}

void CsvParser::take(char letter) {
  if (state_ == State::Quoted) {
    state_ = State::AfterQuote;
  } else if (ends_cell(letter)) {
    if (letter == separator_ || state_ != State::BeforeRow) end_cell();
    if (letter != separator_) end_row(letter);
  } else if (is_space(letter)) {
    if (state_ == State::AfterQuote) state_ = State::Closed;
  } else if (state_ == State::BeforeRow || state_ == State::BeforeCell) {
    state_ = letter == '"' ? State::Quoted : State::Plain;
    letter == '"' ? void(has_quotes_ = true) : text_.push_back(letter);
  } else if (letter == '"' && state_ == State::AfterQuote) {
    text_.push_back(letter);
    state_ = State::Quoted;
  } else if (check_row_size()) {
    fault_ = "a `\"` is out of place: put a cell that holds quotes in quotes, and write each of its own as `\"\"`";
  }
}

void CsvParser::finish() {
  drop_complete_rows();
  if (state_ == State::Quoted) fault_ = "a quoted cell has no closing `\"`";
  if (state_ == State::Quoted || state_ == State::BeforeRow) return;
  end_cell();
  end_row('\n');
}

bool CsvParser::next(Cells& cells) {
  if (next_row_ == rows_.size()) {
    reported_line_ = line_;
    return false;
  }
  cells.clear();
  for (std::size_t cell = next_row_ == 0 ? 0 : rows_[next_row_ - 1].end; cell < rows_[next_row_].end; ++cell) {
    cells.emplace_back(text_.data() + start_of(cell), cell_ends_[cell] - start_of(cell));
  }
  reported_line_ = rows_[next_row_++].line;
  return true;
}

void CsvParser::end_cell() {
  while (state_ == State::Plain && is_space(text_.back())) text_.pop_back();
  cell_ends_.push_back(text_.size());
  state_ = State::BeforeCell;
}

// For each CR and each LF outside quotes.
void CsvParser::end_row(char terminator) {
  state_ = State::BeforeRow;
  const std::size_t first = complete_cells();
  const bool ends_crlf = after_carriage_return_ && terminator == '\n' && first == cell_ends_.size();
  after_carriage_return_ = terminator == '\r';
  if (ends_crlf || !check_row_size()) return;

  const std::string_view text = std::string_view(text_).substr(start_of(first));
  const std::size_t line = line_++;
  if (std::exchange(has_quotes_, false)) line_ += count_line_ends(text);
  if (trimmed(text).empty()) {
    text_.resize(start_of(first));
    cell_ends_.resize(first);
  } else {
    rows_.push_back({cell_ends_.size(), line});
  }
}

void CsvParser::drop_complete_rows() {
  if (rows_.empty()) return;
  const std::size_t bytes = start_of(complete_cells());
  text_.erase(0, bytes);
  cell_ends_.erase(cell_ends_.begin(), cell_ends_.begin() + complete_cells());
  for (std::uint32_t& end : cell_ends_) end -= bytes;
  rows_.clear();
  next_row_ = 0;
}

bool CsvParser::check_row_size() {
  const std::size_t first = complete_cells();
  const std::size_t separators = cell_ends_.size() - first;
  const std::size_t most = separators > limits::row_bytes ? limits::row_bytes : most_row_bytes_;
  if (text_.size() - start_of(first) + separators <= most) return true;
  fault_ = "this row is longer than the limit of " + std::to_string(most / limits::mebibyte) +
           " MiB; is a closing `\"` missing?";
  return false;
}

}  // namespace devs
