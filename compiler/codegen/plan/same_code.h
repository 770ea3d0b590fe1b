#pragma once

#include <algorithm>

#include "compiler/ir/code.h"

namespace devsc {

// Whether two trees are written alike, wherever they stand.
inline bool is_same(const Node& one, const Node& other) {
  return one.op == other.op && one.type == other.type && one.index == other.index && one.model == other.model &&
         one.value == other.value && std::ranges::equal(one.operands, other.operands, is_same);
}

}  // namespace devsc
