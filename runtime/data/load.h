// Reads the user's data by the type that is expected of it, for `load` and `--set NAME=@FILE`.
#pragma once

#include <string>
#include <vector>

#include "runtime/data/columns.h"
#include "runtime/data/dates.h"

namespace devs {

// The value of a .csv, .json or text file in wire form; a map's entries stay as the file has them. Throws InputError.
std::vector<Word> load_file(const std::string& path, const TypeInfo* type, const TimeBase& base,
                            const ColumnOptions& options = {});

// The same for a file that has been read already.
std::vector<Word> load_text(const std::string& path, std::string_view text, const TypeInfo* type, const TimeBase& base,
                            const ColumnOptions& options = {});

}  // namespace devs
