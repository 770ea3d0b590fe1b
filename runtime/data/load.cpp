#include "runtime/data/load.h"

#include <utf8.h>

#include <algorithm>

#include "runtime/data/cell.h"
#include "runtime/data/csv_reader.h"
#include "runtime/data/forms.h"
#include "runtime/data/json_value.h"
#include "runtime/data/limits.h"
#include "runtime/data/messages.h"
#include "runtime/data/read_file.h"
#include "runtime/data/record_reader.h"
#include "runtime/data/spelling.h"

namespace devs {
namespace {

TextStream in_pieces(std::string_view text) {
  return [text](std::string& to) mutable {
    const std::string_view piece = text.substr(0, 1 << 16);
    text.remove_prefix(piece.size());
    to += piece;
    return !piece.empty();
  };
}

// A list with one element for each remaining row.
template <class ReadRow>
std::vector<Word> read_rows(CsvReader& csv, const TimeBase& base, const ReadRow& read_row) {
  CellReader reader(base);
  reader.begin_file(csv.separator());
  std::vector<Word> words{0};
  for (; csv.next(); ++words[0]) {
    read_row(reader, words);
    for (const std::string& warning : reader.take_warnings()) warn_at(csv.name(), csv.line(), warning);
  }
  return words;
}

// A total or a note under a table fits its columns if the first is text and the others may be empty.
bool looks_like_footer(const Cells& row, std::size_t columns) {
  std::string_view first = trimmed(row[0]);
  if (first.ends_with(':')) first.remove_suffix(1);
  const auto names = {"total", "totals", "grand total", "sum"};
  return (row.size() == 1 && columns > 2) ||
         std::ranges::any_of(names, [&](const char* name) { return equal_but_for_case(first, name); });
}

std::vector<Word> load_records(const std::string& path, std::string_view text, const TypeInfo& record,
                               const TimeBase& base, const ColumnOptions& options) {
  std::string no_header =
      "found no header that names the fields of " + backticked(record.name) + ": " + names_of(record.fields);
  for (const auto& [field, header] : options.headers) no_header += "; nor " + backticked(header);
  if (options.headers.empty()) no_header += "; `load` takes other headers as in columns = [\"FIELD\": \"HEADER\"]";
  const auto score = [&](const Cells& row, char) { return score_header(record, row, options); };
  CsvReader csv(path, in_pieces(text), {score, perfect_header_score(record), true, no_header});
  if (!csv.next()) throw error_at(path, 1, no_header);
  try {
    RecordReader records(record, csv.cells(), headings_of(csv.cells()), options);
    for (const std::string& warning : records.header_warnings()) warn_at(path, csv.line(), warning);
    const std::size_t columns = csv.cells().size();
    std::size_t footer = 0;
    std::vector<Word> rows = read_rows(csv, base, [&](CellReader& cells, std::vector<Word>& words) {
      records.read(csv, cells, words);
      footer = words[0] > 0 && looks_like_footer(csv.cells(), columns) ? csv.line() : 0;
    });
    if (footer != 0) warn_at(path, footer, "this last row looks like a total or a note, but is read as data");
    return rows;
  } catch (const BadValue& error) {
    throw csv.error(error.what());
  }
}

// A spreadsheet pads short rows with empty cells, which are values only to a string or an optional.
std::size_t count_values(const Cells& row, const TypeInfo& element) {
  std::size_t count = row.size();
  while (element.kind != Kind::String && !is_optional(element) && count > 0 && trimmed(row[count - 1]).empty()) --count;
  return count;
}

std::vector<Word> load_grid(const std::string& path, std::string_view text, const TypeInfo& element,
                            const TimeBase& base) {
  // With no header to go by, the separator is the one that splits the first row into the most values.
  const auto score = [&](const Cells& row, char separator) {
    CellReader reader(base);
    reader.begin_file(separator);
    std::vector<Word> words;
    std::size_t count = 0;
    try {
      for (; count < row.size(); ++count) reader.read(&element, row[count], words);
    } catch (const BadValue&) {
      return count;
    }
    return count + row.size();
  };
  CsvReader csv(path, in_pieces(text), {score, SIZE_MAX, false, ""});
  return read_rows(csv, base, [&](CellReader& reader, std::vector<Word>& words) {
    const std::size_t count = count_values(csv.cells(), element);
    words.push_back(count);
    for (std::size_t column = 0; column < count; ++column) {
      try {
        reader.read(&element, csv.cell(column), words);
      } catch (const BadValue& error) {
        throw csv.error("column " + std::to_string(column + 1) + ": " + error.what() +
                        (words[0] == 0 ? "; a list of lists has no header or title" : ""));
      }
    }
  });
}

std::vector<Word> load_json(const std::string& path, std::string_view text, const TypeInfo& type,
                            const TimeBase& base) try {
  ScalarReader scalars(base);
  std::vector<Word> words;
  read_json_file(path, type, text, scalars, words);
  return words;
} catch (const BadValue& error) {
  throw error_at(path, error.line, error.what());
}

std::vector<Word> load_string(const std::string& path, std::string_view text) {
  if (utf8::starts_with_bom(text)) text.remove_prefix(sizeof utf8::bom);
  if (const std::size_t flaw = utf8::find_invalid(text); flaw != std::string_view::npos) {
    throw error_at(path, 1 + std::ranges::count(text.substr(0, flaw), '\n'),
                   "this is not UTF-8 text; save the file with that encoding");
  }
  std::vector<Word> words;
  append_string(text, words);
  return words;
}

}  // namespace

std::vector<Word> load_text(const std::string& path, std::string_view text, const TypeInfo* type, const TimeBase& base,
                            const ColumnOptions& options) {
  const auto refusal = [&](const std::string& cause) {
    return InputError("cannot load " + path + " as " + backticked(type->name) + ": " + cause);
  };
  const bool is_csv = has_extension(path, ".csv");
  const TypeInfo* row = is_csv && type->kind == Kind::List ? type->element : nullptr;
  if (row != nullptr && is_record(*row)) {
    try {
      check_column_options(*row, options);
    } catch (const BadValue& error) {
      throw refusal(error.what());
    }
    return load_records(path, text, *row, base, options);
  }
  if (!options.headers.empty() || !options.units.empty())
    throw refusal("`columns` and `units` are for a .csv file that is a list of structs");
  if (row != nullptr && row->kind == Kind::List) return load_grid(path, text, *row->element, base);
  if (is_csv) throw refusal("a .csv file is a list of structs or a list of lists; a .json file may be any type");
  if (has_extension(path, ".json")) return load_json(path, text, *type, base);
  if (type->kind != Kind::String) throw refusal("it must be a .csv or .json file; any other is a `string`");
  return load_string(path, text);
}

std::vector<Word> load_file(const std::string& path, const TypeInfo* type, const TimeBase& base,
                            const ColumnOptions& options) {
  return load_text(path, read_file(path, limits::loaded_file_bytes), type, base, options);
}

}  // namespace devs
