// How the analyses cut a value into cells. A value's cells are consecutive:
//   scalar, string   one                                  struct   its fields' in order
//   list             its length, then its elements'       map      its size, then its keys', then its values'
// All the elements of one list or map share their cells.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "compiler/ir/types.h"

namespace devsc::explore {

using Cell = std::uint32_t;

// The cells of one value.
struct Cells {
  Cell first = 0;
  Type type = nullptr;
};

class CellLayout {
 public:
  static constexpr std::size_t most_cells = std::size_t{1} << 25;

  // At most `most_cells`.
  std::size_t count(Type type);
  Cells member(Cells structure, std::uint32_t field);
  static Cells keys(Cells map) { return {map.first + 1, map.type->key}; }
  Cells elements(Cells container);

 private:
  std::unordered_map<Type, std::size_t> counts_;
};

}  // namespace devsc::explore
