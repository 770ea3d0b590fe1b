// What a `fn(...) =>` takes from the place where it is written.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

// A component keeps its functions, so they see only what is fixed. A call is over before its caller goes on.
enum class Receiver { Call, Component };

struct Captures {
  std::vector<std::pair<std::string, Type>> fields;
  std::vector<Node> values;                 // one for each field
  std::map<std::string, Binding> bindings;  // inside the lambda; here a Local's index is that of a field
  std::optional<std::uint32_t> self = {};   // the field with the method's struct, if another method is called
  bool sees_model = false;
};

void collect_names(const Expr& expr, std::map<std::string, Location>& names);
Captures find_captures(Context& context, const Expr& lambda, Receiver receiver);
// In the lambda's own scope, where `held` is the struct of captures.
void bind_captures(Context& context, const Captures& captures, const Node& held);

// A lambda sees things as they are when it is called, but captures are copies. So this refuses a call that changes
// what its lambda reads, through its receiver or a later argument. It needs the effects of all functions.
void refuse_stale_captures(Context& context);

}  // namespace devsc::checking
