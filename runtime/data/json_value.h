// Reads JSON by the type that is expected of it.
#pragma once

#include "runtime/data/scalar.h"

namespace devs {

// These append the value's wire form to `out`, and throw BadValue.

// For a cell, which may have no member but the fields of its type.
void read_json(const TypeInfo& type, std::string_view text, ScalarReader& scalars, std::vector<Word>& out);

// For a data file, whose other members are passed over. It prints its warnings.
void read_json_file(const std::string& path, const TypeInfo& type, std::string_view text, ScalarReader& scalars,
                    std::vector<Word>& out);

}  // namespace devs
