#pragma once

#include <string>
#include <string_view>

namespace devs {

// Appends `text` to `row`, in quotes if RFC 4180 needs them.
void append_csv_cell(std::string& row, std::string_view text);

}  // namespace devs
