// Reads values as they are written in a cell of a segment or data file.
#pragma once

#include "runtime/data/scalar.h"

namespace devs {

// Its functions throw BadValue.
class CellReader {
 public:
  explicit CellReader(Int decimals) : scalars_(decimals) {}

  // A file whose cells are separated by `;` may have decimal commas.
  void begin_file(char separator);

  // Appends the value's wire form to `out`. `type` is null for a signal.
  void read(const TypeInfo* type, std::string_view cell, std::vector<Word>& out);
  Time read_time(std::string_view cell);

  // What to say about the cells read since the last call. Each kind of warning is given once.
  std::optional<std::string> take_warning() { return warning_ ? std::exchange(warning_, {}) : scalars_.take_warning(); }

 private:
  std::string_view with_decimal_point(std::string_view number, Kind kind);

  ScalarReader scalars_;
  bool comma_allowed_ = false;
  bool comma_seen_ = false;
  std::string doubtful_;  // the first number such as 1.234, whose point may group thousands
  std::string respelled_;
  std::optional<std::string> warning_;
};

// The value of an option such as --until: a whole number of ticks that is not negative, or `inf`. Throws InputError.
Time parse_time_option(const std::string& option, const std::string& text, Int decimals);

}  // namespace devs
