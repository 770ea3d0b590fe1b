// Warnings of the classic slips in an external transition. Effects must have been inferred.
#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/diagnostics.h"

namespace devsc {

void warn_of_slips(const Program& program, Diagnostics& diagnostics);

}  // namespace devsc
