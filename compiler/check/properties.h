// What a model says about its own behaviour: `invariant`, `accepting` and `property`.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

// What reports and conditions may ask.
inline std::uint32_t own_tasks(const ModelInstance& model) { return model.ir.atomic ? ReadsTasks : 0U; }

// `word` is the keyword of the member that it stands in.
FunctionId check_condition(Context& context, ModelInstance& model, const ast::Name& word, const Expr& condition);
void check_property(Context& context, ModelInstance& model, const Declaration& declared);
// Those of --property, once the root is checked.
void add_given_properties(Context& context);

}  // namespace devsc::checking
