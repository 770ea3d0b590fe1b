// After a syntax error the checker sees a file without the statements that could not be read.
#pragma once

#include "compiler/check/modules.h"

namespace devsc {

// Whether what is missing there may be the only cause of this diagnostic.
bool is_echo(const Diagnostic& diagnostic, const ast::Losses& losses);

}  // namespace devsc
