// Reads the values of --sweep and --points, which come before the model: `devsc run` compiles it for them.
#pragma once

#include <string_view>

#include "runtime/host/run_options.h"

namespace devs {

// These two throw BadValue.

// Splits at the commas that stand outside brackets and strings.
std::vector<std::string> split_values(const std::string& list);
// Writes out `5,10,...,50`. Any other list stays as it is.
std::vector<std::string> with_range_filled(std::vector<std::string> values);

// A sweep for each column. Throws InputError.
std::vector<Sweep> read_points(const std::string& path);

}  // namespace devs
