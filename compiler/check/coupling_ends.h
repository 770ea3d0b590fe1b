// What each end of a coupling names, and whether that is known while compiling.
#pragma once

#include "compiler/check/component_access.h"

namespace devsc::checking {

struct CouplingEnd {
  const ast::Endpoint& written;
  // The component, if it is fixed. Of an addressed array of several models: its first element. Otherwise Self.
  ComponentPath component;
  std::optional<std::uint32_t> declaration = {};  // none for the model's own port
  std::optional<std::uint32_t> loop = {};         // the `for` over a dynamic array whose variable it is
  bool is_addressed = false;                      // its indices are found for each message
};

CouplingEnd find_end(Context& context, const ast::Endpoint& written, bool is_source);
PortRef find_end_port(Context& context, const CouplingEnd& end, const ModelInstance& model, bool is_source);
// Whether this index has a value while compiling, where a coupling's message has none.
bool is_fixed(Context& context, const Expr& index);

}  // namespace devsc::checking
