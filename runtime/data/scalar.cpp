#include "runtime/data/scalar.h"

#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "runtime/data/forms.h"
#include "runtime/data/limits.h"
#include "runtime/data/messages.h"
#include "runtime/data/spelling.h"
#include "runtime/data/value_text.h"

namespace devs {
namespace {

BadValue expected(const std::string& wanted, std::string_view text) {
  return BadValue("expected " + wanted + ", but found " + (text.empty() ? "nothing" : backticked(text)));
}

bool read_bool(std::string_view text) {
  if (equal_but_for_case(text, "true")) return true;
  if (equal_but_for_case(text, "false")) return false;
  throw expected("true or false", text);
}

Int read_int(std::string_view text) {
  const Decimal whole = read_whole(text);
  if (whole.fit == Fit::TooLarge) throw BadValue(backticked(text) + " does not fit in an int");
  if (whole.fit != Fit::Exact) throw expected("a whole number", text);
  return whole.value;
}

double read_real(std::string_view text) {
  const std::string_view number = text.substr(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(number.begin(), number.end(), value);
  if (error == std::errc::invalid_argument || end != number.end()) throw expected("a number", text);
  if (error != std::errc()) throw BadValue(backticked(text) + " is outside the range of a real");
  return std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value;
}

Word read_member(const TypeInfo& type, std::string_view text) {
  const FieldInfo* member = std::ranges::find(type.fields, text, &FieldInfo::name);
  if (member == type.fields.end()) throw expected("one of " + names_of(type.fields), text);
  return member - type.fields.begin();
}

void check_size(std::size_t words) {
  if (words * sizeof(Word) <= limits::value_bytes) return;
  throw BadValue("with the fields that are left out, the value is larger than the limit of " +
                 std::to_string(limits::value_bytes / limits::mebibyte) + " MiB");
}

}  // namespace

Word ScalarReader::read(const TypeInfo& type, std::string_view text) {
  switch (type.kind) {
    case Kind::Bool: return read_bool(text) ? 1 : 0;
    case Kind::Int: return read_int(text);
    case Kind::Real: return std::bit_cast<Word>(read_real(text));
    case Kind::Time: return read_time(text);
    case Kind::Enum: return read_member(type, text);
    case Kind::String:
    case Kind::List:
    case Kind::Map:
    case Kind::Struct: break;
  }
  throw std::logic_error("a value of several words was read as one");
}

Time ScalarReader::read_time(std::string_view text, Time unit) {
  Decimal ticks = unit == 0 ? Decimal() : read_multiple(text, unit);
  if (ticks.fit == Fit::Malformed) ticks = read_ticks(text, base_.decimals);
  if (ticks.fit == Fit::Malformed) ticks = read_calendar_time(text);
  if (ticks.fit == Fit::TooLarge) {
    throw BadValue(backticked(text) + " is outside the range of time; a coarser `resolution` reaches further");
  }
  if (ticks.fit == Fit::Rounded && !std::exchange(has_rounded_, true)) {
    warn(backticked(text) + " is no whole number of ticks of " + time_text(1, base_.decimals) +
         "s; this time and any like it are rounded to the nearest");
  }
  return ticks.value;
}

Decimal ScalarReader::read_calendar_time(std::string_view text) {
  if (const std::optional<Moment> moment = read_moment(text)) return ticks_since_epoch(*moment, text, base_);
  if (const std::optional<Decimal> duration = read_clock_time(text, base_.decimals)) {
    if (!std::exchange(has_read_clock_time_, true) && base_.epoch && !base_.epoch->is_midnight()) {
      warn(backticked(text) + " is read as a duration, and so is no time of day: the epoch is not at midnight");
    }
    return *duration;
  }
  refuse_other_dates(text);
  throw expected("a time such as 90 (seconds), 1.5min, 08:30 or 2024-03-01 08:30", text);
}

void append_string(std::string_view text, std::vector<Word>& out) {
  if (!utf8::is_valid(text.begin(), text.end())) {
    throw BadValue(backticked(text) + " is not valid UTF-8; save the file with that encoding");
  }
  out.push_back(text.size());
  const std::size_t start = out.size();
  out.resize(start + words_for_bytes(text.size()));
  std::ranges::copy(text, reinterpret_cast<char*>(out.data() + start));
}

void append_initial(const FieldInfo& field, std::vector<Word>& out) {
  const Word* end = skip_value(field.type, field.initial);
  check_size(out.size() + (end - field.initial));
  out.insert(out.end(), field.initial, end);
}

void append_blank(const TypeInfo& type, std::vector<Word>& out) {
  const std::size_t words = out.size() + blank_words(type);
  check_size(words);
  out.resize(words);
}

const FieldInfo& find_member(const TypeInfo& variant, std::string_view name) {
  return members_of(variant)[read_member(*variant.fields[0].type, name)];
}

void start_variant(const TypeInfo& variant, const FieldInfo& member, std::vector<Word>& out) {
  const Span<FieldInfo> members = members_of(variant);
  out.push_back(&member - members.begin());
  for (const FieldInfo* before = members.begin(); before != &member; ++before) append_blank(*before->type, out);
}

void end_variant(const TypeInfo& variant, const FieldInfo& member, std::vector<Word>& out) {
  for (const FieldInfo* after = &member + 1; after != variant.fields.end(); ++after) append_blank(*after->type, out);
}

void append_bare_member(const TypeInfo& variant, std::string_view name, std::vector<Word>& out) {
  const FieldInfo& member = find_member(variant, name);
  if (member.type->fields.size > 0) {
    throw BadValue(backticked(name) + " has data, so write it as JSON: {\"" + member.name + "\": {\"" +
                   member.type->fields[0].name + "\": ...}}");
  }
  start_variant(variant, member, out);
  end_variant(variant, member, out);
}

}  // namespace devs
