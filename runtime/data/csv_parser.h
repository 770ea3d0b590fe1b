// Cuts CSV into rows that know their lines, as it arrives. Spaces around a cell, or around its quotes, are no part of
// it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/data/limits.h"

namespace devs {

using Cells = std::vector<std::string_view>;

class CsvParser {
 public:
  CsvParser(char separator, std::size_t first_line) : separator_(separator), line_(first_line) {}

  void allow_long_rows() { most_row_bytes_ = limits::logged_row_bytes; }

  // These two drop the rows that were complete before. After a fault, which ends the rows, they may not be called.
  void feed(std::string_view text);
  void finish();

  // The next complete row that is not blank. The cells last until the next feed().
  bool next(Cells& cells);

  // Where the row from next() begins, or once they are used up, the faulty or unfinished one.
  std::size_t line() const { return reported_line_; }
  const std::string& fault() const { return fault_; }

 private:
  struct Row {
    std::size_t end;  // in `cell_ends_`
    std::size_t line;
  };

  enum class State { BeforeRow, BeforeCell, Plain, Quoted, AfterQuote, Closed };

  bool ends_cell(char letter) const { return letter == separator_ || letter == '\n' || letter == '\r'; }
  // For any letter but those that simply go on with a cell's text.
  void take(char letter);
  void end_cell();
  void end_row(char terminator);
  void drop_complete_rows();
  std::size_t complete_cells() const { return rows_.empty() ? 0 : rows_.back().end; }
  std::size_t start_of(std::size_t cell) const { return cell == 0 ? 0 : cell_ends_[cell - 1]; }
  bool check_row_size();

  char separator_;
  State state_ = State::BeforeRow;
  std::string text_;  // all cells, end to end
  std::vector<std::uint32_t> cell_ends_;
  std::vector<Row> rows_;
  std::size_t most_row_bytes_ = limits::row_bytes;
  std::size_t next_row_ = 0;
  std::size_t line_;  // where the unfinished row begins
  std::size_t reported_line_ = 0;
  bool after_carriage_return_ = false;
  bool has_quotes_ = false;  // in this row; without them no cell holds a line break
  std::string fault_;
};

}  // namespace devs
