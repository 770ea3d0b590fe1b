// The answers to an editor's questions. Each may throw a Refusal.
#pragma once

#include "compiler/lsp/analysis.h"

namespace devsc::lsp {

// descriptions.cpp
// As it is declared, without its body.
std::string heading_of(const Analysis& analysis, const Symbol& symbol);
// Its `///` comment.
std::string documentation_of(const Analysis& analysis, const Symbol& symbol);
Json hover(const Analysis& analysis, Location place);
Json outline(const Analysis& analysis);

// references.cpp
Json definition(const Analysis& analysis, Location place);
Json references(const Workspace& workspace, const Analysis& analysis, Location place, bool with_declaration);
Json prepare_rename(const Analysis& analysis, Location place);
Json rename(const Workspace& workspace, const Analysis& analysis, Location place, const std::string& name);

// completion.cpp. `offset` is in the open file's text.
Json completion(const Workspace& workspace, const std::string& path, std::size_t offset);
Json signature_help(const Workspace& workspace, const std::string& path, std::size_t offset);

}  // namespace devsc::lsp
