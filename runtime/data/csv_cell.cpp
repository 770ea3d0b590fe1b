#include "runtime/data/csv_cell.h"

#include <csv.h>

#include <algorithm>

namespace devs {

void append_csv_cell(std::string& row, std::string_view text) {
  // A spreadsheet may split at `;` or a tab too, and would then run a formula that follows one.
  const auto is_special = [](char letter) {
    return letter == ',' || letter == '"' || letter == '\n' || letter == '\r' || letter == ';' || letter == '\t';
  };
  if (std::ranges::none_of(text, is_special)) {
    row += text;
    return;
  }
  const std::size_t start = row.size();
  row.resize(start + 2 * text.size() + 2);
  row.resize(start + csv_write(&row[start], row.size() - start, text.data(), text.size()));
}

}  // namespace devs
