// `devsc lsp`: a language server over standard input and output.
#pragma once

#include "compiler/check/check.h"

namespace devsc::lsp {

// Returns whether the editor asked it to shut down before it left. The thread needs limits::stack_bytes.
bool serve(const CheckOptions& options, const std::string& version);

}  // namespace devsc::lsp
