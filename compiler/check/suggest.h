// Advice that several parts of the checker give.
#pragma once

#include "compiler/syntax/suggestion.h"

namespace devsc {

// For a constant number, spelt `text`, that stands where a time is wanted.
inline std::string advice_on_unit(std::string_view text) {
  if (text == "infinity") return "`infinity` is a `real`; the endless time is `inf`";
  return fmt::format("a time needs a unit: write `{}s`", text);
}

}  // namespace devsc
