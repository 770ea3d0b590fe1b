// Reads a struct from a row of a table, whose header has said where its fields stand.
#pragma once

#include <set>

#include "runtime/data/cell.h"
#include "runtime/data/columns.h"
#include "runtime/data/csv_reader.h"

namespace devs {

// Its functions throw BadValue.
class RecordReader {
 public:
  // `type` is a struct or an optional one. `headings` are the cells of `header` that may fill it, and `path` is what
  // stands before them there.
  RecordReader(const TypeInfo& type, const Cells& header, const std::vector<Heading>& headings, ColumnOptions options,
               const std::string& path = "");

  // What to say about the fields that have no column.
  std::vector<std::string> header_warnings() const;
  bool uses(std::size_t column) const { return used_.contains(column); }
  bool uses_any() const { return !used_.empty(); }

  void read(const CsvReader& row, CellReader& cells, std::vector<Word>& out);

 private:
  void survey(const FieldColumns& found);
  std::string rivalry(const FieldColumns& found) const;
  std::optional<std::string> nearest_spare(std::string_view name) const;
  void read_parts(const TypeInfo& type, const std::vector<FieldColumns>& parts, const CsvReader& row, CellReader& cells,
                  std::vector<Word>& out);
  void read_whole(const FieldColumns& found, std::size_t column, std::string_view cell, CellReader& cells,
                  std::vector<Word>& out);

  const TypeInfo& type_;
  ColumnOptions options_;
  std::vector<FieldColumns> fields_;
  std::map<std::size_t, std::string> headers_;  // by column
  std::set<std::size_t> used_;
  std::vector<FieldColumns> unfilled_;
  std::set<std::size_t> unitless_times_;  // the columns of times without `units`, until each has had a bare number
};

// How well `row` would do as the header of a table of `record`, as FirstRow::score.
std::size_t score_header(const TypeInfo& record, const Cells& row, const ColumnOptions& options);
std::size_t perfect_header_score(const TypeInfo& record);

// Throws BadValue if the options name a field that `record` lacks, or give a unit that cannot be one.
void check_column_options(const TypeInfo& record, const ColumnOptions& options);

}  // namespace devs
