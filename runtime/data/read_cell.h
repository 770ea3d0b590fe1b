#pragma once

#include <cstddef>

#include "runtime/kernel/type_info.h"

namespace devs {

// The CellParser behind `parse`: see runtime/kernel/model.h.
const Word* read_cell(const TypeInfo* type, const char* text, std::size_t length, Int decimals, const char* epoch);

}  // namespace devs
