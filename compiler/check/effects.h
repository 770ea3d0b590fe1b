// Checks what each function does against what it may do. Effects must have been inferred.
#pragma once

#include "compiler/check/obligation.h"
#include "compiler/ir/program.h"
#include "compiler/support/diagnostics.h"

namespace devsc {

// A node that has an effect, by itself or through its callee.
struct Finding {
  const Node* node;
  Effect effect;
};

// The nodes of `tree`, a part of `function`, that have one of `effects`.
std::vector<Finding> find_effects(const Program& program, const Function& function, const Node& tree,
                                  std::uint32_t effects);
// Notes the calls that lead to where the effect is written.
void trace_effect(const Program& program, const Finding& found, Diagnostic& error);
// What follows "may not", such as "change state".
const char* in_words(Effect effect);

// Also refuses changes to what is read-only.
void check_effects(const Program& program, const std::vector<Obligation>& obligations, Diagnostics& diagnostics);

}  // namespace devsc
