#pragma once

#include <string>
#include <vector>

namespace devsc {

// The text of --depfile, which make, ninja and CMake all read. Warns of a path that no spelling gets through to both
// make and ninja, and throws devs::InputError for one that neither could read.
std::string depfile_rules(const std::string& target, const std::vector<std::string>& sources);

}  // namespace devsc
