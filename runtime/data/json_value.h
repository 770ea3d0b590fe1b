// Reads JSON by the type that is expected of it.
#pragma once

#include "runtime/data/scalar.h"

namespace devs {

// Appends the value's wire form to `out`. Throws BadValue.
void read_json(const TypeInfo& type, std::string_view text, ScalarReader& scalars, std::vector<Word>& out);

}  // namespace devs
