// Reads values as they are written in a cell of a segment or data file.
#pragma once

#include "runtime/data/scalar.h"

namespace devs {

// Its functions throw BadValue.
class CellReader {
 public:
  explicit CellReader(const TimeBase& base) : scalars_(base) {}

  // A file whose cells are separated by `;` may have decimal commas.
  void begin_file(char separator);

  // Appends the value's wire form to `out`. `type` is null for a signal. `unit` is as for ScalarReader::read_time.
  void read(const TypeInfo* type, std::string_view cell, std::vector<Word>& out, Time unit = 0);
  Time read_time(std::string_view cell);

  const TimeBase& base() const { return scalars_.base(); }
  bool has_rounded() const { return scalars_.has_rounded(); }
  void warn(std::string text) { scalars_.warn(std::move(text)); }
  std::vector<std::string> take_warnings() { return scalars_.take_warnings(); }

 private:
  std::string_view with_decimal_point(std::string_view number, Kind kind);

  ScalarReader scalars_;
  bool comma_allowed_ = false;
  bool comma_seen_ = false;
  std::string doubtful_;  // the first number such as 1.234, whose point may group thousands
  std::string respelled_;
};

// Whether the number reads as well with `mark` between thousands as with it before decimals.
bool may_group_thousands(std::string_view number, char mark);

// Whether the cell holds nothing, as a value of this type. White space is something only to a string.
bool is_empty_cell(const TypeInfo& type, std::string_view cell);

// The value of an option such as --until: a whole number of ticks that is not negative, or `inf`. Throws InputError.
Time parse_time_option(const std::string& option, const std::string& text, const TimeBase& base);

}  // namespace devs
