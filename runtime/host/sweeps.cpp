#include "runtime/host/sweeps.h"

#include <map>

#include "runtime/data/cell.h"
#include "runtime/data/csv_reader.h"
#include "runtime/data/exact_number.h"
#include "runtime/data/input_file.h"
#include "runtime/data/messages.h"
#include "runtime/data/spelling.h"
#include "runtime/host/terminal.h"

namespace devs {
namespace {

constexpr std::size_t most_values = 1'000'000;

bool is_ellipsis(const std::string& value) { return value == "..." || value == "…"; }

std::string without_underscores(std::string text) {
  std::erase(text, '_');
  return text;
}

bool is_name(std::string_view cell) {
  const auto is_letter = [](char letter) {
    return letter == '_' || (lower_case(letter) >= 'a' && lower_case(letter) <= 'z');
  };
  return !cell.empty() && is_letter(cell[0]) &&
         std::ranges::all_of(cell, [&](char letter) { return is_letter(letter) || (letter >= '0' && letter <= '9'); });
}

// The header is the first of the widest rows that begin with a name.
std::size_t score_names(const Cells& row, char) {
  const auto is_filled = [](std::string_view cell) { return !trimmed(cell).empty(); };
  const auto first = std::ranges::find_if(row, is_filled);
  return first != row.end() && is_name(trimmed(*first)) ? std::ranges::count_if(row, is_filled) : 0;
}

// In a file whose cells are separated by `;`, a number may have a decimal comma.
std::string with_decimal_point(const CsvReader& csv, std::string value) {
  if (csv.separator() != ';') return value;
  std::string pointed = value;
  std::ranges::replace(pointed, ',', '.');
  if (!read_exact(pointed)) return value;
  if (may_group_thousands(pointed, '.')) {
    throw csv.error(backticked(value) +
                    " may have a thousands separator or a decimal mark; leave out the one, or add a 0 after the other");
  }
  return pointed;
}

}  // namespace

std::vector<std::string> split_values(const std::string& list) {
  std::vector<std::string> values(1);
  int depth = 0;
  bool in_string = false;
  bool escaped = false;
  for (const char letter : list) {
    if (letter == ',' && depth == 0 && !in_string) {
      values.emplace_back();
      continue;
    }
    values.back() += letter;
    if (letter == '"' && !escaped) in_string = !in_string;
    escaped = in_string && letter == '\\' && !escaped;
    if (!in_string && (letter == '[' || letter == '(')) ++depth;
    if (!in_string && (letter == ']' || letter == ')') && depth > 0) --depth;
  }
  if (in_string || depth > 0) throw BadValue("a quote or bracket is open in " + backticked(list));
  for (std::string& value : values) value = std::string(trimmed(value));
  return values;
}

std::vector<std::string> with_range_filled(std::vector<std::string> values) {
  const auto ellipsis = std::ranges::find_if(values, is_ellipsis);
  // Among strings, `...` is one more.
  if (ellipsis == values.end() || !read_exact(without_underscores(values[0]))) return values;
  if (ellipsis - values.begin() < 2 || values.end() - ellipsis != 2)
    throw BadValue("a range has two values before `...` and one after it, as in 5,10,...,50");
  values.erase(ellipsis);
  std::vector<ExactNumber> numbers;
  for (const std::string& value : values) {
    const std::optional<ExactNumber> number = read_exact(without_underscores(value));
    if (!number) throw BadValue("a range is of numbers or times, but found " + backticked(value));
    numbers.push_back(*number);
  }
  if (!share_exponent(numbers)) throw BadValue("the values of this range differ by more than 36 digits");
  ExactNumber next = numbers[0];
  next.is_time = std::ranges::any_of(numbers, &ExactNumber::is_time);
  const auto step = numbers[1].significand - next.significand;
  if (step == 0) throw BadValue("the first two values of a range must differ");
  for (std::size_t index = 2; index + 1 < numbers.size(); ++index) {
    if (numbers[index].significand - numbers[index - 1].significand != step)
      throw BadValue("the values before `...` must be evenly spaced, but " + backticked(values[index]) + " is not");
  }
  const auto steps = (numbers.back().significand - next.significand) / step;
  if (steps < static_cast<Int>(numbers.size()) - 2)
    throw BadValue("the steps of this range lead away from its end, " + backticked(values.back()));
  if (steps >= static_cast<Int>(most_values))
    throw BadValue("a range may have at most " + counted(most_values, "value"));
  values.clear();
  for (Int taken = 0; taken <= steps; ++taken, next.significand += step) values.push_back(next.text());
  return values;
}

std::vector<Sweep> read_points(const std::string& path) {
  InputFile file(path);
  const std::string no_header = "found no header that names parameters";
  CsvReader csv(file.name(), [&](std::string& text) { return file.read_more(text); },
                {score_names, SIZE_MAX, true, no_header});
  if (!csv.next()) throw error_at(file.name(), 1, no_header);
  std::vector<Sweep> columns;
  for (const std::string_view cell : csv.cells()) {
    const std::string name(trimmed(cell));
    if (!name.empty() && std::ranges::count(columns, name, &Sweep::name) > 0)
      throw csv.error("two columns are named " + backticked(name));
    columns.push_back({name, {}, {}, {}, file.name() + ":" + std::to_string(csv.line())});
  }
  std::vector<std::map<std::string, std::size_t>> positions(columns.size());
  std::size_t rows = 0;
  for (; csv.next(); ++rows) {
    if (rows == most_values) throw csv.error("--points takes at most " + counted(most_values, "row"));
    for (std::size_t index = 0; index < columns.size(); ++index) {
      Sweep& column = columns[index];
      const std::string value = with_decimal_point(csv, std::string(trimmed(csv.cell(index))));
      if (column.name.empty() && value.empty()) continue;
      if (column.name.empty()) throw csv.error("column " + std::to_string(index + 1) + " has a value, but no name");
      if (value.empty()) throw csv.error(backticked(column.name) + " has no value; an optional one may be `none`");
      const auto [known, is_new] = positions[index].try_emplace(value, column.values.size());
      column.rows.push_back(known->second);
      if (!is_new) continue;
      column.values.push_back(value);
      column.places.push_back(file.name() + ":" + std::to_string(csv.line()));
    }
  }
  if (rows == 0) throw InputError(columns[0].header_place, "there is no row under the header");
  std::erase_if(columns, [](const Sweep& column) { return column.name.empty(); });
  return columns;
}

}  // namespace devs
