// A graph of what needs what. A cell is one part of a value, or the fact that a piece of code runs.
//
// A value's cells are consecutive:
//   scalar, string   one                                  struct   its fields' in order
//   list             its length, then its elements'       map      its size, then its keys', then its values'
// All the elements of one list or map share their cells.
#pragma once

#include <unordered_map>
#include <vector>

#include "compiler/ir/types.h"

namespace devsc::explore {

using Cell = std::uint32_t;
using CellSet = std::vector<bool>;

// The cells of one value.
struct Cells {
  Cell first = 0;
  Type type = nullptr;
};

class Dependencies {
 public:
  Cell add() { return add(bool_type).first; }
  // Throws LimitReached.
  Cells add(Type type);

  std::size_t count(Type type);
  Cells member(Cells structure, std::uint32_t field);
  Cells keys(Cells map) { return {map.first + 1, map.type->key}; }
  Cells elements(Cells container);

  void need(Cell dependent, Cell on) { edges_.emplace_back(dependent, on); }
  void need_all(Cell dependent, Cells on);
  void all_need(Cells dependents, Cell on);
  // Each part of `to` needs the same part of `from`.
  void copy(Cells to, Cells from);
  void append(Cells cells, std::vector<Cell>& list);
  bool any(Cells cells, const CellSet& set);

  // These give their argument too.
  CellSet needed_by(const std::vector<Cell>& roots) const { return close(roots, false, false); }
  CellSet dependent_on(const std::vector<Cell>& sources) const { return close(sources, true, false); }
  // The reals and times that are computed from these.
  CellSet computed_from(const std::vector<Cell>& sources) const { return close(sources, true, true); }

 private:
  void lay_out(Type type);
  CellSet close(const std::vector<Cell>& start, bool reversed, bool quantities_only) const;

  CellSet is_quantity_;
  std::vector<std::pair<Cell, Cell>> edges_;
  std::unordered_map<Type, std::size_t> counts_;
};

}  // namespace devsc::explore
