// Packs a compiled model as an FMI 3.0 unit.
#pragma once

#include <string>
#include <string_view>

#include "runtime/kernel/model.h"

namespace devsc {

// modelDescription.xml. `identifier` is the name of the shared library.
std::string describe_unit(const devs::ModelInfo& model, const std::string& identifier);

// Writes the zip file at `path`. Throws devs::InputError.
void write_unit(const std::string& path, const devs::ModelInfo& model, const std::string& identifier,
                std::string_view library, std::string_view notices);

}  // namespace devsc
