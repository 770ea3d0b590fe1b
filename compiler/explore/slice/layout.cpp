#include "compiler/explore/slice/layout.h"

#include <algorithm>

namespace devsc::explore {

std::size_t CellLayout::count(Type type) {
  if (type == nullptr) return 0;
  if (is_scalar(type) || type == string_type) return 1;
  if (const auto known = counts_.find(type); known != counts_.end()) return known->second;
  std::size_t total = type->kind == Kind::Struct ? 0 : 1 + count(type->key) + count(type->element);
  for (const devs::FieldInfo& field : type->fields) total += count(field.type);
  return counts_[type] = std::min(total, most_cells);
}

Cells CellLayout::member(Cells structure, std::uint32_t field) {
  Cell first = structure.first;
  for (std::uint32_t earlier = 0; earlier < field; ++earlier) first += count(structure.type->fields[earlier].type);
  return {first, structure.type->fields[field].type};
}

Cells CellLayout::elements(Cells container) {
  return {static_cast<Cell>(container.first + 1 + count(container.type->key)), container.type->element};
}

}  // namespace devsc::explore
