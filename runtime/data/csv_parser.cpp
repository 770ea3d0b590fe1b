#include "runtime/data/csv_parser.h"

#include <algorithm>
#include <new>

#include "runtime/data/spelling.h"

namespace devs {
namespace {

std::size_t count_line_ends(std::string_view text) {
  std::size_t count = std::ranges::count(text, '\n');
  for (std::size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1))
    count += text.substr(at).starts_with("\r\n") ? 0 : 1;
  return count;
}

}  // namespace

CsvParser::CsvParser(char separator, std::size_t first_line) : line_(first_line) {
  csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
  csv_set_delim(&parser_, separator);
}

CsvParser::~CsvParser() { csv_free(&parser_); }

void CsvParser::feed(std::string_view text) {
  drop_complete_rows();
  has_quotes_ = has_quotes_ || text.find('"') != std::string_view::npos;
  // The library grows its cell buffer by this much at a time, which left alone is 128 bytes.
  csv_set_blk_size(&parser_, parser_.entry_size + text.size() + 1);
  const std::size_t used = csv_parse(&parser_, text.data(), text.size(), on_cell, on_row, this);
  if (!check_row_size(parser_.entry_pos) || used == text.size()) return;
  if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
  fault_ = "a `\"` is out of place: put a cell that holds quotes in quotes, and write each of its own as `\"\"`";
}

void CsvParser::finish() {
  drop_complete_rows();
  if (csv_fini(&parser_, on_cell, on_row, this) != 0) fault_ = "a quoted cell has no closing `\"`";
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

void CsvParser::on_cell(void* text, std::size_t length, void* self) {
  auto& parser = *static_cast<CsvParser*>(self);
  parser.text_.append(static_cast<const char*>(text), length);
  parser.cell_ends_.push_back(parser.text_.size());
}

// Called for each CR and each LF outside quotes.
void CsvParser::on_row(int terminator, void* self) {
  auto& parser = *static_cast<CsvParser*>(self);
  const std::size_t first = parser.complete_cells();
  const bool ends_crlf = parser.after_carriage_return_ && terminator == '\n' && first == parser.cell_ends_.size();
  parser.after_carriage_return_ = terminator == '\r';
  if (ends_crlf || !parser.check_row_size(0)) return;

  const std::string_view text = std::string_view(parser.text_).substr(parser.start_of(first));
  const std::size_t line = parser.line_++;
  if (parser.has_quotes_) parser.line_ += count_line_ends(text);
  if (trimmed(text).empty()) {
    parser.text_.resize(parser.start_of(first));
    parser.cell_ends_.resize(first);
  } else {
    parser.rows_.push_back({parser.cell_ends_.size(), line});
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

bool CsvParser::check_row_size(std::size_t unfinished_bytes) {
  const std::size_t first = complete_cells();
  const std::size_t separators = cell_ends_.size() - first;
  const std::size_t most = separators > limits::row_bytes ? limits::row_bytes : most_row_bytes_;
  if (text_.size() - start_of(first) + separators + unfinished_bytes <= most) return true;
  fault_ = "this row is longer than the limit of " + std::to_string(most / limits::mebibyte) +
           " MiB; is a closing `\"` missing?";
  return false;
}

}  // namespace devs
