// Reads the user's data by the type that is expected of it, for `load` and `--set NAME=@FILE`.
#pragma once

#include <string>
#include <vector>

#include "runtime/kernel/type_info.h"

namespace devs {

// The value of a .csv or .json file in wire form; a map's entries stay as the file has them. Throws InputError.
std::vector<Word> load_file(const std::string& path, const TypeInfo* type, Int decimals);

// The same for a file that has been read already.
std::vector<Word> load_text(const std::string& path, std::string_view text, const TypeInfo* type, Int decimals);

}  // namespace devs
