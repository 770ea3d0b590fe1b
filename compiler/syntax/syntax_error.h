// Says what went wrong where the parser gave up, in the language's own words.
#pragma once

#include "compiler/syntax/advice.h"
#include "compiler/syntax/builder.h"

namespace devsc {

// Thrown out of the parser at its first error.
struct SyntaxError {
  antlr4::Token* found;
  antlr4::misc::IntervalSet expected;
  std::size_t rule;
  Within within;
};

// Stops at the first error, instead of ANTLR's own recovery, whose guesses cause further errors.
class StopAtFirstError : public antlr4::BailErrorStrategy {
 public:
  void reportError(antlr4::Parser* parser, const antlr4::RecognitionException& error) override;
  antlr4::Token* recoverInline(antlr4::Parser* parser) override;
};

void report_syntax_error(const SyntaxError& error, antlr4::BufferedTokenStream& tokens,
                         const antlr4::dfa::Vocabulary& vocabulary, FileId file, Diagnostics& diagnostics);

}  // namespace devsc
