// Limits on the user's data. Going past one is an error that names it.
#pragma once

#include <cstddef>

namespace devs::limits {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

inline constexpr std::size_t loaded_file_bytes = 64 * mebibyte;
inline constexpr std::size_t row_bytes = 16 * mebibyte;
inline constexpr std::size_t logged_row_bytes = 2'048 * mebibyte;  // of a segment that a run may have written
inline constexpr std::size_t value_bytes = 512 * mebibyte;         // in wire form, with the fields that were left out
inline constexpr std::size_t json_nesting = 1'000;
inline constexpr std::size_t lines_to_header = 100;

}  // namespace devs::limits
