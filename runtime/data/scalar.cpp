#include "runtime/data/scalar.h"

#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "runtime/data/decimal.h"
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

Time ScalarReader::read_time(std::string_view text) {
  const Decimal ticks = read_ticks(text, decimals_);
  if (ticks.fit == Fit::Malformed) throw expected("a time such as 90 (seconds) or 1.5min", text);
  if (ticks.fit == Fit::TooLarge) {
    throw BadValue(backticked(text) + " is outside the range of time; a coarser `resolution` reaches further");
  }
  if (ticks.fit == Fit::Rounded && !std::exchange(has_rounded_, true)) {
    warning_ = backticked(text) + " is no whole number of ticks of " + time_text(1, decimals_) +
               "s; this time and any like it are rounded to the nearest";
  }
  return ticks.value;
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
  if ((out.size() + (end - field.initial)) * sizeof(Word) > limits::value_bytes) {
    throw BadValue("with the fields that are left out, the value is larger than the limit of " +
                   std::to_string(limits::value_bytes / limits::mebibyte) + " MiB");
  }
  out.insert(out.end(), field.initial, end);
}

}  // namespace devs
