// Reads the values that have no parts: bools, numbers, times, enum members and strings.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/data/dates.h"

namespace devs {

// Its functions throw BadValue.
class ScalarReader {
 public:
  explicit ScalarReader(TimeBase base) : base_(std::move(base)) {}

  // `type` is any that takes one word.
  Word read(const TypeInfo& type, std::string_view text);
  // A number without a unit counts `unit`, or seconds if that is 0.
  Time read_time(std::string_view text, Time unit = 0);

  const TimeBase& base() const { return base_; }
  bool has_rounded() const { return has_rounded_; }

  void warn(std::string text) { warnings_.push_back(std::move(text)); }
  // What to say about the values read since the last call. Each kind of warning is given once.
  std::vector<std::string> take_warnings() { return std::exchange(warnings_, {}); }

 private:
  Decimal read_calendar_time(std::string_view text);

  TimeBase base_;
  bool has_rounded_ = false;
  bool has_read_clock_time_ = false;
  std::vector<std::string> warnings_;
};

void append_string(std::string_view text, std::vector<Word>& out);

// Appends what a field is when it is left out.
void append_initial(const FieldInfo& field, std::vector<Word>& out);

// Appends zeros: `none`, or a part that a value does not use.
void append_blank(const TypeInfo& type, std::vector<Word>& out);

// A variant's value is its start, the record of `member`, and its end.
const FieldInfo& find_member(const TypeInfo& variant, std::string_view name);
void start_variant(const TypeInfo& variant, const FieldInfo& member, std::vector<Word>& out);
void end_variant(const TypeInfo& variant, const FieldInfo& member, std::vector<Word>& out);
// The whole value of a member that has no data.
void append_bare_member(const TypeInfo& variant, std::string_view name, std::vector<Word>& out);

}  // namespace devs
