#include "runtime/data/cell.h"

#include <algorithm>
#include <cstdio>

#include "runtime/data/forms.h"
#include "runtime/data/json_value.h"
#include "runtime/data/messages.h"
#include "runtime/data/spelling.h"
#include "runtime/data/value_text.h"

namespace devs {
namespace {

BadValue ambiguous(std::string_view number) {
  return BadValue(backticked(number) +
                  " may have a thousands separator or a decimal mark; write numbers without thousands separators, "
                  "and with one kind of decimal mark");
}

}  // namespace

bool may_group_thousands(std::string_view number, char mark) {
  if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
  const std::size_t at = number.find(mark);
  return at >= 1 && at <= 3 && number[0] != '0' && number.size() == at + 4 &&
         number.find_first_not_of("0123456789", at + 1) == std::string_view::npos;
}

void CellReader::begin_file(char separator) {
  comma_allowed_ = separator == ';';
  comma_seen_ = false;
  doubtful_.clear();
}

std::string_view CellReader::with_decimal_point(std::string_view number, Kind kind) {
  if (!comma_allowed_) return number;
  const bool grouped = may_group_thousands(number, '.');
  if (kind == Kind::Int && (grouped || may_group_thousands(number, ','))) throw ambiguous(number);
  if (grouped && doubtful_.empty()) {
    doubtful_ = number;
    warn("the point in " + backticked(number) + " is read as a decimal point, not as a thousands separator");
  }
  const bool comma = std::ranges::count(number, ',') == 1 && number.find('.') == std::string_view::npos;
  comma_seen_ |= comma;
  if (comma_seen_ && !doubtful_.empty()) throw ambiguous(doubtful_);
  if (!comma) return number;
  respelled_ = number;
  respelled_[number.find(',')] = '.';
  return respelled_;
}

void CellReader::read(const TypeInfo* type, std::string_view cell, std::vector<Word>& out, Time unit) {
  const std::string_view text = trimmed(cell);
  if (type == nullptr) {
    if (!text.empty()) throw BadValue("a signal has no value, but found " + backticked(text));
    return;
  }
  if (is_optional(*type)) {
    if (is_empty_cell(*type, cell)) return append_blank(*type, out);
    out.push_back(1);
    type = &without_option(*type);
  }
  if (is_variant(*type) && !text.starts_with('{') && !text.starts_with('"'))
    return append_bare_member(*type, text, out);
  switch (type->kind) {
    case Kind::Bool:
    case Kind::Enum: return out.push_back(scalars_.read(*type, text));
    case Kind::Int:
    case Kind::Real: return out.push_back(scalars_.read(*type, with_decimal_point(text, type->kind)));
    case Kind::Time: return out.push_back(scalars_.read_time(with_decimal_point(text, type->kind), unit));
    case Kind::String: return cell.starts_with('"') ? read_json(*type, cell, scalars_, out) : append_string(cell, out);
    case Kind::List:
    case Kind::Map:
    case Kind::Struct:
      if (text.empty()) throw BadValue("expected " + backticked(type->name) + " as JSON, but found nothing");
      return read_json(*type, text, scalars_, out);
  }
}

Time CellReader::read_time(std::string_view cell) {
  return scalars_.read_time(with_decimal_point(trimmed(cell), Kind::Time));
}

bool is_empty_cell(const TypeInfo& type, std::string_view cell) {
  return without_option(type).kind == Kind::String ? cell.empty() : trimmed(cell).empty();
}

Time parse_time_option(const std::string& option, const std::string& text, const TimeBase& base) {
  try {
    ScalarReader reader(base);
    const Time time = reader.read_time(trimmed(text));
    if (time < 0) throw BadValue("the time cannot be negative");
    if (reader.has_rounded())
      throw BadValue(backticked(text) + " is no whole number of ticks of " + time_text(1, base.decimals) + "s");
    for (const std::string& warning : reader.take_warnings())
      std::fprintf(stderr, "warning: %s: %s\n", option.c_str(), warning.c_str());
    return time;
  } catch (const BadValue& error) {
    throw InputError(option + ": " + error.what());
  }
}

}  // namespace devs
