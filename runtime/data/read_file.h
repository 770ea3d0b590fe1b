#pragma once

#include <string>

namespace devs {

// The file's bytes. Throws InputError if it cannot be read or has more than `limit` of them.
std::string read_file(const std::string& path, std::size_t limit);

}  // namespace devs
