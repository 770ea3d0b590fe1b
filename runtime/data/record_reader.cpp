#include "runtime/data/record_reader.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "runtime/data/forms.h"
#include "runtime/data/messages.h"
#include "runtime/data/spelling.h"

namespace devs {
namespace {

// A score is three counts, each less weighty than the one before.
constexpr int score_bits = 20;
constexpr std::size_t most_warnings = 8;

bool ends_in_other_unit_than_seconds(std::string_view header) {
  static const std::set<std::string> units = {
      "fs", "ps",  "ns",   "us",     "ms",      "nanoseconds", "microseconds", "milliseconds", "millis", "msec",
      "m",  "min", "mins", "minute", "minutes", "h",           "hr",           "hrs",          "hour",   "hours",
      "d",  "day", "days", "w",      "week",    "weeks",       "month",        "months",       "year",   "years"};
  const std::string name = loosened(header);
  return units.contains(name.substr(name.rfind('_') + 1)) || header.find("µs") != std::string_view::npos;
}

// The share of the longer name's letters that must change to make one name the other: Levenshtein's distance.
double unlikeness(std::string_view one, std::string_view other) {
  constexpr std::size_t longest = 64;
  one = one.substr(0, longest);
  other = other.substr(0, longest);
  std::vector<std::size_t> edits(other.size() + 1);
  std::iota(edits.begin(), edits.end(), 0);
  for (const char letter : one) {
    std::size_t diagonal = edits[0]++;
    for (std::size_t at = 1; at < edits.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == other[at - 1] ? 0 : 1);
      diagonal = std::exchange(edits[at], std::min({replaced, edits[at] + 1, edits[at - 1] + 1}));
    }
  }
  return static_cast<double>(edits.back()) / std::max({one.size(), other.size(), std::size_t{1}});
}

bool is_bare_number(std::string_view cell) {
  return !cell.empty() && cell.find_first_not_of("0123456789.,eE+", cell[0] == '-' ? 1 : 0) == std::string_view::npos;
}

// `number` is the first in its column that is read as seconds.
void doubt_seconds(const std::string& header, const std::string& field, std::string_view number, CellReader& cells) {
  if (ends_in_other_unit_than_seconds(header)) {
    cells.warn("the header " + backticked(header) + " ends in a unit, but a bare number such as " + backticked(number) +
               " counts seconds; `load` takes the unit as in units = [\"" + field + "\": 1min]");
  } else if (const char* disguise = date_in_disguise(number, cells.base())) {
    cells.warn("column " + backticked(header) + ": " + backticked(number) +
               " counts seconds since the epoch, but looks like " + disguise +
               "; write dates as YYYY-MM-DD, or tell `load` units = [\"" + field + "\": 1s]");
  }
}

bool are_empty(const std::vector<FieldColumns>& parts, const CsvReader& row) {
  return std::ranges::all_of(parts, [&](const FieldColumns& part) {
    return part.column ? is_empty_cell(*part.field->type, row.cell(*part.column)) : are_empty(part.parts, row);
  });
}

const TypeInfo& type_at(const TypeInfo& record, std::string_view path, const std::string& option) {
  const std::string_view name = path.substr(0, path.find('.'));
  const Span<FieldInfo> fields = is_record(record) ? record.fields : Span<FieldInfo>();
  const FieldInfo* field = std::ranges::find(fields, name, &FieldInfo::name);
  if (field == fields.end()) {
    throw BadValue(option + ": " + backticked(record.name) + " has no field " + backticked(name) + "; it has " +
                   names_of(fields));
  }
  const TypeInfo& type = without_option(*field->type);
  return name == path ? type : type_at(type, path.substr(name.size() + 1), option);
}

}  // namespace

RecordReader::RecordReader(const TypeInfo& type, const Cells& header, const std::vector<Heading>& headings,
                           ColumnOptions options, const std::string& path)
    : type_(type),
      options_(std::move(options)),
      fields_(match_columns(without_option(type), headings, options_.headers, path)) {
  for (const Heading& heading : headings) headers_.emplace(heading.column, trimmed(header[heading.column]));
  for (const FieldColumns& found : fields_) survey(found);
  for (const FieldColumns& found : unfilled_) {
    if (!found.rivals.empty() && (!found.is_loose || used_.empty())) throw BadValue(rivalry(found));
    const auto named = options_.headers.find(found.path);
    if (named == options_.headers.end()) continue;
    const std::optional<std::string> nearest = nearest_spare(named->second);
    throw BadValue("there is no column " + backticked(named->second) + " for the field " + backticked(found.path) +
                   (nearest ? "; the nearest is " + *nearest : ""));
  }
}

void RecordReader::survey(const FieldColumns& found) {
  for (const FieldColumns& part : found.parts) survey(part);
  if (!found.is_filled()) unfilled_.push_back(found);
  if (!found.column) return;
  used_.insert(*found.column);
  if (without_option(*found.field->type).kind == Kind::Time && !options_.units.contains(found.path))
    unitless_times_.insert(*found.column);
}

std::string RecordReader::rivalry(const FieldColumns& found) const {
  if (!found.is_loose) {
    const auto named = options_.headers.find(found.path);
    return "two columns are named " + backticked(named == options_.headers.end() ? found.path : named->second);
  }
  return "the columns " + backticked(headers_.at(found.rivals[0])) + " and " +
         backticked(headers_.at(found.rivals[1])) + " both fit the field " + backticked(found.path) +
         ", so neither fills it";
}

std::optional<std::string> RecordReader::nearest_spare(std::string_view name) const {
  const std::string wanted = loosened(name);
  std::optional<std::string> nearest;
  double least = 2;
  for (const auto& [column, header] : headers_) {
    if (uses(column)) continue;
    if (const double distance = unlikeness(loosened(header), wanted); distance < least) {
      least = distance;
      nearest = backticked(header);
    }
  }
  return nearest;
}

std::vector<std::string> RecordReader::header_warnings() const {
  std::vector<std::string> warnings;
  bool doubted_a_default = false;
  for (const FieldColumns& found : unfilled_) {
    if (warnings.size() == most_warnings) break;
    if (!found.rivals.empty()) {
      warnings.push_back(rivalry(found));
    } else if (!found.field->has_default) {
      const std::optional<std::string> nearest = nearest_spare(found.path);
      warnings.push_back("the field " + backticked(found.path) +
                         " has no column and declares no default, so it is blank in every row" +
                         (nearest ? "; the nearest header is " + *nearest : ""));
    } else if (!std::exchange(doubted_a_default, true)) {
      // Either alone is common, but a spare column beside a missing one is likely a misspelling.
      if (const std::optional<std::string> nearest = nearest_spare(found.path)) {
        warnings.push_back("the column " + *nearest + " is ignored, and the field " + backticked(found.path) +
                           " has no column and takes its default");
      }
    }
  }
  return warnings;
}

void RecordReader::read(const CsvReader& row, CellReader& cells, std::vector<Word>& out) {
  read_parts(type_, fields_, row, cells, out);
}

void RecordReader::read_parts(const TypeInfo& type, const std::vector<FieldColumns>& parts, const CsvReader& row,
                              CellReader& cells, std::vector<Word>& out) {
  if (is_optional(type)) {
    if (are_empty(parts, row)) return append_blank(type, out);
    out.push_back(1);
  }
  for (const FieldColumns& part : parts) {
    if (part.column) {
      read_whole(part, *part.column, row.cell(*part.column), cells, out);
    } else if (part.parts.empty() ||
               (part.field->has_default && !is_optional(*part.field->type) && are_empty(part.parts, row))) {
      append_initial(*part.field, out);
    } else {
      read_parts(*part.field->type, part.parts, row, cells, out);
    }
  }
}

void RecordReader::read_whole(const FieldColumns& found, std::size_t column, std::string_view cell, CellReader& cells,
                              std::vector<Word>& out) try {
  const TypeInfo& type = *found.field->type;
  if (found.field->has_default && type.kind != Kind::String && !is_optional(type) && is_empty_cell(type, cell)) {
    return append_initial(*found.field, out);
  }
  const auto unit = options_.units.find(found.path);
  cells.read(&type, cell, out, unit == options_.units.end() ? 0 : unit->second);
  if (unitless_times_.contains(column) && is_bare_number(trimmed(cell))) {
    unitless_times_.erase(column);
    doubt_seconds(headers_.at(column), found.path, trimmed(cell), cells);
  }
} catch (const BadValue& error) {
  throw BadValue("column " + backticked(headers_.at(column)) + ": " + error.what());
}

// First the fields that it fills, then those that need no loose fit. Only a loose fit can overlook a separator, so
// among such rows the one with most cells wins.
std::size_t score_header(const TypeInfo& record, const Cells& row, const ColumnOptions& options) {
  std::size_t fitting = 0;
  std::size_t strict = 0;
  for (const FieldColumns& found : match_columns(record, headings_of(row), options.headers)) {
    if (found.column || !found.rivals.empty() || std::ranges::any_of(found.parts, &FieldColumns::is_filled)) {
      ++fitting;
      if (!found.is_loose && found.parts.empty()) ++strict;
    }
  }
  if (fitting == 0) return 0;
  return (fitting << 2 * score_bits) +
         (strict > 0 ? strict << score_bits : std::min(row.size(), (std::size_t{1} << score_bits) - 1));
}

std::size_t perfect_header_score(const TypeInfo& record) {
  return (record.fields.size << 2 * score_bits) + (record.fields.size << score_bits);
}

void check_column_options(const TypeInfo& record, const ColumnOptions& options) {
  for (const auto& [path, header] : options.headers) type_at(record, path, "`columns`");
  for (const auto& [path, unit] : options.units) {
    if (type_at(record, path, "`units`").kind != Kind::Time)
      throw BadValue("`units`: the field " + backticked(path) + " is no time");
    if (unit <= 0 || unit == time_inf)
      throw BadValue("`units`: the unit of " + backticked(path) + " must be finite and above 0");
  }
}

}  // namespace devs
