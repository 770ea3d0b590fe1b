// The two forms of atomic model: with `ta`, or with processes.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

// Sets Model::process_form, and refuses what mixes the forms. Effects must have been inferred.
void settle_form(Context& context, const ModelInstance& instance);

}  // namespace devsc::checking
