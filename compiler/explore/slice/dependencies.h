// A graph of what needs what. A cell is one part of a value, or the fact that a piece of code runs.
#pragma once

#include <vector>

#include "compiler/explore/slice/layout.h"

namespace devsc::explore {

using CellSet = std::vector<bool>;

class Dependencies : public CellLayout {
 public:
  Cell add() { return add(bool_type).first; }
  // Throws LimitReached.
  Cells add(Type type);

  void need(Cell dependent, Cell on) { edges_.emplace_back(dependent, on); }
  void need_all(Cell dependent, Cells on);
  void all_need(Cells dependents, Cell on);
  // Each part of `to` needs the same part of `from`.
  void copy(Cells to, Cells from);
  void append(Cells cells, std::vector<Cell>& list);
  bool any(Cells cells, const CellSet& set);
  bool all(Cells cells, const CellSet& set);

  // These give their argument too.
  CellSet needed_by(const std::vector<Cell>& roots) const { return close(roots, false, nullptr); }
  CellSet dependent_on(const std::vector<Cell>& sources) const { return close(sources, true, nullptr); }
  // The reals and times that are computed from these.
  CellSet computed_from(const std::vector<Cell>& sources) const { return close(sources, true, &is_quantity_); }
  // The numbers that are copied or computed into these, by a way that passes none of the `barriers`.
  CellSet numbers_that_feed(const std::vector<Cell>& results, const std::vector<Cell>& barriers) const;

 private:
  void lay_out(Type type);
  CellSet close(const std::vector<Cell>& start, bool reversed, const CellSet* within) const;

  CellSet is_quantity_, is_number_;
  std::vector<std::pair<Cell, Cell>> edges_;
};

}  // namespace devsc::explore
