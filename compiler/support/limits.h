// The compiler's limits. Going past one is an error that names it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace devsc::limits {

inline constexpr std::size_t source_bytes = std::size_t{64} << 20;
inline constexpr int syntax_nesting = 1'000;
inline constexpr int type_nesting = 64;
inline constexpr int declaration_nesting = 10'000;  // declarations that each need the next one's type
inline constexpr std::size_t generic_instances = 50'000;
inline constexpr std::size_t process_names = 4'095;
inline constexpr std::size_t struct_bytes = std::size_t{1} << 16;
inline constexpr int model_nesting = 10'000;
inline constexpr std::uint64_t operations = std::uint64_t{1} << 30;
inline constexpr std::size_t atomic_components = std::size_t{1} << 24;
inline constexpr std::size_t coupled_components = std::size_t{1} << 24;
inline constexpr std::size_t ports = std::size_t{1} << 28;
inline constexpr std::size_t routes = std::size_t{1} << 28;
inline constexpr std::size_t errors_shown = 50;

// The limits on what a legal model may ask for. A fuzzer lowers them, to tell a long computation from a hang.
struct Adjustable {
  std::uint64_t operations = limits::operations;
  std::size_t ports = limits::ports;
  std::size_t routes = limits::routes;
};

// Every thread that checks or evaluates code has this much stack; pages that it never touches cost nothing.
inline constexpr std::size_t stack_bytes = std::size_t{256} << 20;

}  // namespace devsc::limits
