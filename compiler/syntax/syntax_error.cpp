#include "compiler/syntax/syntax_error.h"

#include <array>
#include <set>

#include "compiler/support/diagnostics/syntax.h"
#include "compiler/syntax/suggestion.h"

namespace devsc {
namespace {

using P = DevsParser;

// The fixed tokens among those expected, without their quotes.
std::set<std::string> spellings(const antlr4::misc::IntervalSet& expected, const antlr4::dfa::Vocabulary& vocabulary) {
  std::set<std::string> found;
  for (const ssize_t type : expected.toList()) {
    const std::string quoted = type > 0 ? vocabulary.getLiteralName(type) : "";
    if (!quoted.empty()) found.insert(quoted.substr(1, quoted.size() - 2));
  }
  return found;
}

std::string describe_expected(const SyntaxError& error, const std::set<std::string>& words) {
  const auto allows = [&](std::size_t type) { return error.expected.contains(type); };
  if (words.contains("atomic"))
    return "a declaration (`atomic`, `coupled`, `struct`, `enum`, `fn`, `const` or `import`)";
  if (error.rule == P::RuleModelDecl && words.contains("}")) return "a member of the model, or `}`";
  if (error.rule == P::RuleBlock && words.contains("}")) return "a statement or `}`";
  if (error.rule == P::RuleStructureBlock && words.contains("}"))
    return "a coupling, `component`, `const`, `if`, `for` or `}`";
  if (error.rule == P::RuleStructDecl && words.contains("}")) return "a field, a function or `}`";
  if (allows(P::ARM) && !allows(P::NAME)) return "an arm of the `try`: `after TIME { }` or `when CONDITION { }`";
  if (allows(P::NUMBER)) return "an expression";
  if (error.rule == P::RuleType && words.contains("enum")) return "a type";
  if (allows(P::NAME)) return "a name";
  for (const char* closer : {"->", ";", "=>", ")", "]", "{", "}", "=", ":", "(", "in", ">"}) {
    if (words.contains(closer)) return fmt::format("`{}`", closer);
  }
  return words.empty() ? "nothing more" : fmt::format("`{}`", *words.begin());
}

Within innermost_braces(antlr4::tree::ParseTree* tree) {
  for (; tree != nullptr; tree = tree->parent) {
    const auto& context = dynamic_cast<antlr4::ParserRuleContext&>(*tree);
    switch (context.getRuleIndex()) {
      case P::RuleBlock: return Within::Code;
      case P::RuleStructureBlock: return Within::Structure;
      case P::RuleStructDecl: return Within::Struct;
      case P::RuleModelDecl: return context.start->getText() == "atomic" ? Within::Atomic : Within::Coupled;
      default: break;
    }
  }
  return Within::File;
}

SyntaxError error_at(antlr4::Token* found, antlr4::Parser* parser) {
  return {found, parser->getExpectedTokens(), parser->getContext()->getRuleIndex(),
          innermost_braces(parser->getContext())};
}

constexpr std::size_t reach = 24;  // how many tokens are looked at on each side of an error

bool is_boundary(const antlr4::Token* token) {
  return token->getText() == ";" || token->getText() == "{" || token->getText() == "}";
}

std::size_t start_of_statement(std::size_t found, antlr4::BufferedTokenStream& tokens) {
  std::size_t first = found;
  while (first > 0 && found - first < reach && !is_boundary(tokens.get(first - 1))) --first;
  return first;
}

// The statement around a token, as advice_for() takes it.
std::string statement_around(std::size_t found, antlr4::BufferedTokenStream& tokens) {
  const auto word = [&](std::size_t index) {
    return tokens.get(index)->getType() == P::STRING ? "\"\"" : tokens.get(index)->getText().substr(0, 40);
  };
  const std::size_t first = start_of_statement(found, tokens);
  std::string text = first == 0 ? "; " : is_boundary(tokens.get(first - 1)) ? word(first - 1) + " " : "... ";
  for (std::size_t index = first; index < found; ++index) text += word(index) + " ";
  text += first < found && tokens.get(found)->getLine() > tokens.get(found - 1)->getLine() ? "# @ " : "@ ";
  for (std::size_t index = found; index < found + reach && index + 1 < tokens.size(); ++index) {
    text += word(index) + " ";
    if (word(index) == ";") break;
  }
  return text;
}

bool is_reserved(const antlr4::Token* token) {
  static const std::set<std::string> reserved = {
      "atomic", "coupled", "struct", "enum",   "fn",    "const",    "import", "let",   "var", "if",   "else",
      "for",    "while",   "match",  "return", "break", "continue", "true",   "false", "inf", "emit", "assert"};
  return reserved.contains(token->getText());
}

// The words that begin a declaration, a member or a statement there.
std::vector<std::string> first_words(Within within) {
  switch (within) {
    case Within::File:
      return {"atomic", "coupled",    "struct",    "enum",  "fn",   "const",
              "import", "resolution", "semantics", "until", "epoch"};
    case Within::Struct: return {"fn"};
    case Within::Atomic:
      return {"in",      "out",       "state",     "let",    "const",    "enum",     "fn",
              "process", "init",      "ta",        "output", "internal", "external", "confluent",
              "report",  "invariant", "accepting", "assert", "property"};
    case Within::Coupled:
      return {"in",   "out", "let",    "const",     "enum",      "component", "select",  "if",
              "else", "for", "report", "invariant", "accepting", "assert",    "dynamic", "property"};
    case Within::Structure: return {"const", "component", "if", "else", "for", "dynamic"};
    case Within::Code:
      return {"let",  "var",    "if",   "else",  "for", "while", "match", "return",
              "emit", "assert", "wait", "start", "try", "after", "when",  "defer"};
  }
  return {};
}

// A misspelt keyword reads as a name, so the parser may stop only at the word after it, or at a `{`.
void suggest_keyword(const SyntaxError& error, antlr4::BufferedTokenStream& tokens,
                     const std::set<std::string>& expected, Diagnostic& reported) {
  const std::size_t found = error.found->getTokenIndex();
  const auto suggest = [&](std::size_t index, const auto& keywords) {
    if (tokens.get(index)->getType() != P::NAME) return false;
    Suggestion suggestion(tokens.get(index)->getText());
    for (const std::string& keyword : keywords) suggestion.consider(keyword);
    return suggestion.add_to(reported);
  };
  const std::size_t first = start_of_statement(found, tokens);
  if ((found <= first + 1 || error.found->getText() == "{") && suggest(first, first_words(error.within))) return;
  if (found == first + 2 && tokens.get(first)->getText() == "wait" &&
      suggest(first + 1, std::array{std::string("until")}))
    return;
  if (!error.expected.contains(std::size_t{P::NAME})) suggest(found, expected);
}

}  // namespace

void StopAtFirstError::reportError(antlr4::Parser* parser, const antlr4::RecognitionException& error) {
  SyntaxError stop = error_at(error.getOffendingToken(), parser);
  // After some lookahead, what could have come is known only to the predictions that died there.
  const auto* lost = dynamic_cast<const antlr4::NoViableAltException*>(&error);
  if (lost != nullptr && lost->getDeadEndConfigs() != nullptr && lost->getStartToken() != stop.found) {
    stop.expected.clear();
    stop.rule = P::RuleName;
    for (const auto& config : lost->getDeadEndConfigs()->configs) {
      stop.expected.addAll(parser->getATN().nextTokens(config->state));
    }
  }
  throw std::move(stop);
}

antlr4::Token* StopAtFirstError::recoverInline(antlr4::Parser* parser) {
  throw error_at(parser->getCurrentToken(), parser);
}

void report_syntax_error(const SyntaxError& error, antlr4::BufferedTokenStream& tokens,
                         const antlr4::dfa::Vocabulary& vocabulary, FileId file, Diagnostics& diagnostics) {
  const std::size_t index = error.found->getTokenIndex();
  const antlr4::Token* previous = tokens.get(index == 0 ? 0 : index - 1);
  const bool at_end = error.found->getType() == antlr4::Token::EOF;
  const std::string found = at_end ? "" : error.found->getText();
  const std::string expected = describe_expected(error, spellings(error.expected, vocabulary));

  Location where = location_of(file, error.found, error.found);
  // What is missing at the end of a line is shown there, not at the start of the next.
  if (index > 0 && (at_end || (expected.front() == '`' && error.found->getLine() > previous->getLine()))) {
    where = location_of(file, previous, previous);
    where.column += std::exchange(where.length, 1);
  }
  const std::string next = at_end ? "" : tokens.get(index + 1)->getText();
  const antlr4::Token* misused = nullptr;
  if (is_reserved(error.found) && (expected == "a name" || next == ":" || next == "=")) misused = error.found;
  if (is_reserved(previous) && expected == "a name" && found == ":") misused = previous;
  if (misused != nullptr) {
    diagnostics.report(location_of(file, misused, misused), Diag::ReservedWord, misused->getText());
    return;
  }
  Diagnostic& reported = diagnostics.report(where, Diag::Expected, expected,
                                            at_end ? "the end of the file" : fmt::format("`{:.40}`", found));
  if (const auto help = advice_for(statement_around(index, tokens), error.within)) {
    reported.help(*help);
  } else {
    suggest_keyword(error, tokens, spellings(error.expected, vocabulary), reported);
  }
}

}  // namespace devsc
