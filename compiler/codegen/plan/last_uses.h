// Where a list, map or string can be let go before its scope ends. A buffer is copied when it is written while shared,
// so a name that is no longer needed must not keep it shared.
#pragma once

#include <map>
#include <set>

#include "compiler/ir/program.h"

namespace devsc {

// The parameters that a function owns and lets go. It borrows the others.
class Consumption {
 public:
  explicit Consumption(const Program& program);

  bool consumes(FunctionId function, std::uint32_t parameter);

 private:
  const Program& program_;
  std::set<FunctionId> called_;  // by code; the engine lends its arguments to the rest
  std::map<FunctionId, std::set<std::uint32_t>> consumed_;
};

// Each of these places is emptied there.
struct LastUses {
  std::multimap<const Node*, Node> before;  // a statement or an arm
  std::multimap<const Node*, Node>
      after_operands;  // of a Declare, a Call, a Join or a change, which then owns them all
};

LastUses find_last_uses(const Program& program, FunctionId function, Consumption& consumption);

}  // namespace devsc
