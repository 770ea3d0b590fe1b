#include "runtime/data/load.h"

#include <algorithm>

#include "runtime/data/cell.h"
#include "runtime/data/csv_reader.h"
#include "runtime/data/json_value.h"
#include "runtime/data/limits.h"
#include "runtime/data/messages.h"
#include "runtime/data/read_file.h"
#include "runtime/data/spelling.h"

namespace devs {
namespace {

using Columns = std::vector<std::optional<std::size_t>>;  // one for each field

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
std::vector<Word> read_rows(CsvReader& csv, Int decimals, const ReadRow& read_row) {
  CellReader reader(decimals);
  reader.begin_file(csv.separator());
  std::vector<Word> words{0};
  for (; csv.next(); ++words[0]) {
    read_row(reader, words);
    if (const auto warning = reader.take_warning()) warn_at(csv.name(), csv.line(), *warning);
  }
  return words;
}

Columns find_columns(const CsvReader& csv, const TypeInfo& record) {
  const Cells& header = csv.cells();
  Columns columns;
  for (const FieldInfo& field : record.fields) {
    std::optional<std::size_t> column = csv.find_column(field.name);
    // Of two fields that differ only in case, the one spelled like the column takes it.
    const FieldInfo* owner =
        column ? std::ranges::find(record.fields, trimmed(header[*column]), &FieldInfo::name) : &field;
    columns.push_back(owner == &field || owner == record.fields.end() ? column : std::nullopt);
  }
  // Either alone is common, but a spare column beside a missing one is likely a misspelling.
  const auto missing = std::find(columns.begin(), columns.end(), std::nullopt);
  for (std::size_t column = 0; missing != columns.end() && column < header.size(); ++column) {
    if (header[column].empty() || std::find(columns.begin(), columns.end(), column) != columns.end()) continue;
    warn_at(csv.name(), csv.line(),
            "the column " + backticked(header[column]) + " is ignored, and the field " +
                backticked(record.fields[missing - columns.begin()].name) + " has no column and takes its default");
    break;
  }
  return columns;
}

std::vector<Word> load_records(const std::string& path, std::string_view text, const TypeInfo& record, Int decimals) {
  std::vector<std::string_view> names;
  for (const FieldInfo& field : record.fields) names.emplace_back(field.name);
  const std::string no_header =
      "found no header that names the fields of " + backticked(record.name) + ": " + names_of(record.fields);
  const auto score = [&](const Cells& row, char) { return count_named(row, names); };
  CsvReader csv(path, in_pieces(text), {score, names.size(), true, no_header});
  if (!csv.next()) throw error_at(path, 1, no_header);

  const Columns columns = find_columns(csv, record);
  return read_rows(csv, decimals, [&](CellReader& reader, std::vector<Word>& words) {
    for (std::size_t index = 0; index < columns.size(); ++index) {
      const FieldInfo& field = record.fields[index];
      try {
        const auto& column = columns[index];
        column ? reader.read(field.type, csv.cell(*column), words) : append_initial(field, words);
      } catch (const BadValue& error) {
        throw csv.error("column " + backticked(field.name) + ": " + error.what());
      }
    }
  });
}

// A spreadsheet pads short rows with empty cells, which only a string can tell from values.
std::size_t count_values(const Cells& row, const TypeInfo& element) {
  std::size_t count = row.size();
  while (element.kind != Kind::String && count > 0 && trimmed(row[count - 1]).empty()) --count;
  return count;
}

std::vector<Word> load_grid(const std::string& path, std::string_view text, const TypeInfo& element, Int decimals) {
  // With no header to go by, the separator is the one that splits the first row into the most values.
  const auto score = [&](const Cells& row, char separator) {
    CellReader reader(decimals);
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
  return read_rows(csv, decimals, [&](CellReader& reader, std::vector<Word>& words) {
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

std::vector<Word> load_json(const std::string& path, std::string_view text, const TypeInfo& type, Int decimals) {
  ScalarReader scalars(decimals);
  std::vector<Word> words;
  try {
    read_json(type, text, scalars, words);
  } catch (const BadValue& error) {
    throw error_at(path, error.line, error.what());
  }
  if (const auto warning = scalars.take_warning()) warn_at(path, 1, *warning);
  return words;
}

}  // namespace

std::vector<Word> load_text(const std::string& path, std::string_view text, const TypeInfo* type, Int decimals) {
  if (has_extension(path, ".json")) return load_json(path, text, *type, decimals);
  if (!has_extension(path, ".csv")) throw InputError("cannot load " + path + ": it must be a .csv or .json file");
  const TypeInfo* row = type->kind == Kind::List ? type->element : nullptr;
  if (row != nullptr && row->kind == Kind::Struct) return load_records(path, text, *row, decimals);
  if (row != nullptr && row->kind == Kind::List) return load_grid(path, text, *row->element, decimals);
  throw InputError("cannot load " + path + " as " + backticked(type->name) +
                   ": a .csv file is a list of structs or a list of lists; a .json file may be any type");
}

std::vector<Word> load_file(const std::string& path, const TypeInfo* type, Int decimals) {
  return load_text(path, read_file(path, limits::loaded_file_bytes), type, decimals);
}

}  // namespace devs
