#pragma once

#include <string_view>

// Defines a function `symbol()` that gives the bytes which CMake's embed_file() linked in under that name.
#define DEVS_EMBEDDED(symbol)                             \
  extern "C" const char symbol##_begin[], symbol##_end[]; \
  inline std::string_view symbol() { return {symbol##_begin, symbol##_end}; }
