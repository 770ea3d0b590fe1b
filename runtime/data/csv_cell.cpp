#include "runtime/data/csv_cell.h"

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
  row += '"';
  for (const char letter : text) row.append(letter == '"' ? 2 : 1, letter);
  row += '"';
}

}  // namespace devs
