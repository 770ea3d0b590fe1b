// Tells each lexeme what it is to the grammar.
#pragma once

#include "DevsParser.h"
#include "compiler/syntax/lexemes.h"

namespace devsc {

// `tokens` has the lexeme of each of the parser's tokens.
void note_roles(antlr4::ParserRuleContext& tree, const std::vector<Lexeme*>& tokens);

}  // namespace devsc
