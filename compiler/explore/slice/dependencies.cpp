#include "compiler/explore/slice/dependencies.h"

#include <algorithm>
#include <numeric>

#include "compiler/explore/budget.h"

namespace devsc::explore {

Cells Dependencies::add(Type type) {
  const auto first = static_cast<Cell>(is_quantity_.size());
  if (first + count(type) >= most_cells) throw LimitReached("the model's code and types are too large to analyse");
  lay_out(type);
  return {first, type};
}

void Dependencies::lay_out(Type type) {
  if (type == nullptr) return;
  if (type->kind == Kind::Struct) {
    for (const devs::FieldInfo& field : type->fields) lay_out(field.type);
    return;
  }
  const Cells own{static_cast<Cell>(is_quantity_.size()), type};
  is_quantity_.push_back(type->kind == Kind::Real || type->kind == Kind::Time);
  is_number_.push_back(is_quantity_.back() || type->kind == Kind::Int);
  lay_out(type->key);
  lay_out(type->element);
  // Elements mean nothing without the container's shape, and a map's keys are part of that.
  for (Cell part = own.first + 1; part < is_quantity_.size(); ++part) need(part, own.first);
  need_all(own.first, keys(own));
}

void Dependencies::need_all(Cell dependent, Cells on) {
  for (std::size_t part = count(on.type); part-- > 0;) need(dependent, on.first + part);
}

void Dependencies::all_need(Cells dependents, Cell on) {
  for (std::size_t part = count(dependents.type); part-- > 0;) need(dependents.first + part, on);
}

void Dependencies::copy(Cells to, Cells from) {
  if (to.type == nullptr || from.type == nullptr) return;
  if (count(to.type) != count(from.type)) throw std::logic_error("a value flows into a place of another type");
  for (std::size_t part = count(to.type); part-- > 0;) need(to.first + part, from.first + part);
}

void Dependencies::append(Cells cells, std::vector<Cell>& list) {
  for (std::size_t part = count(cells.type); part-- > 0;) list.push_back(cells.first + part);
}

bool Dependencies::any(Cells cells, const CellSet& set) {
  const auto first = set.begin() + cells.first;
  const auto last = first + static_cast<std::ptrdiff_t>(count(cells.type));
  return std::find(first, last, true) != last;
}

bool Dependencies::all(Cells cells, const CellSet& set) {
  const auto first = set.begin() + cells.first;
  const auto last = first + static_cast<std::ptrdiff_t>(count(cells.type));
  return std::find(first, last, false) == last;
}

CellSet Dependencies::numbers_that_feed(const std::vector<Cell>& results, const std::vector<Cell>& barriers) const {
  CellSet within = is_number_;
  for (const Cell barrier : barriers) within[barrier] = false;
  return close(results, false, &within);
}

CellSet Dependencies::close(const std::vector<Cell>& start, bool reversed, const CellSet* within) const {
  std::vector<std::size_t> first_edge(is_quantity_.size() + 1);
  for (const auto& [dependent, on] : edges_) ++first_edge[reversed ? on : dependent];
  std::partial_sum(first_edge.begin(), first_edge.end(), first_edge.begin());
  std::vector<Cell> targets(edges_.size());
  for (const auto& [dependent, on] : edges_)
    targets[--first_edge[reversed ? on : dependent]] = reversed ? dependent : on;

  CellSet reached(is_quantity_.size());
  for (std::vector<Cell> waiting = start; !waiting.empty();) {
    const Cell cell = waiting.back();
    waiting.pop_back();
    if (reached[cell] || (within != nullptr && !(*within)[cell])) continue;
    reached[cell] = true;
    for (std::size_t edge = first_edge[cell]; edge < first_edge[cell + 1]; ++edge) waiting.push_back(targets[edge]);
  }
  return reached;
}

}  // namespace devsc::explore
