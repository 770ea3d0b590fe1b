// Couplings: their ends, types, translations and filters.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

Node check_coupling(Context& context, const Declaration& declared);

}  // namespace devsc::checking
