// Streams the rows of a CSV file as people save them: any of three separators, and a title above the header.
#pragma once

#include <functional>
#include <optional>

#include "runtime/data/csv_parser.h"
#include "runtime/data/input_error.h"

namespace devs {

// Appends more of a file to its argument, or returns false at the end.
using TextStream = std::function<bool(std::string&)>;

// How to know a table's first row, and with it the separator.
struct FirstRow {
  std::function<std::size_t(const Cells&, char separator)> score;  // 0 if it cannot be; the first of the best wins
  std::size_t perfect;                                             // a score that ends the search
  bool is_header;                                                  // only a header may have a title above it
  std::string if_missing;                                          // the error if no row can be the header
};

// Throws InputError.
class CsvReader {
 public:
  CsvReader(std::string name, TextStream stream, const FirstRow& first_row);

  void allow_long_rows() { parser_->allow_long_rows(); }

  // Moves to the next row that is not blank, starting with the first row itself.
  bool next();

  const Cells& cells() const { return cells_; }
  // A short row ends in empty cells.
  std::string_view cell(std::size_t column) const { return column < cells_.size() ? cells_[column] : ""; }

  // On the header: the column of that name, in any letter case unless one matches exactly.
  std::optional<std::size_t> find_column(std::string_view name) const;

  char separator() const { return separator_; }
  const std::string& name() const { return name_; }
  std::size_t line() const { return parser_->line(); }
  InputError error(const std::string& cause) const;

 private:
  bool read_more();
  std::size_t end_of_line(std::size_t start, std::size_t line);
  std::size_t end_of_row(std::size_t start, std::size_t line);
  void find_first_row(const FirstRow& first_row);
  void check_width();

  std::string name_;
  TextStream stream_;
  std::string unparsed_;
  bool stream_ended_ = false;
  bool finished_ = false;
  char separator_ = ',';
  std::optional<CsvParser> parser_;
  Cells cells_;
  std::size_t width_;  // of the header; 0 before it has been read
};

// How many of `names` the row holds, in any letter case.
std::size_t count_named(const Cells& row, const std::vector<std::string_view>& names);

}  // namespace devs
