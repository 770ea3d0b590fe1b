#include "compiler/syntax/syntax_error.h"

#include <cctype>
#include <set>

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
  if (allows(P::NUMBER)) return "an expression";
  if (error.rule == P::RuleType && words.contains("enum")) return "a type";
  if (allows(P::NAME)) return "a name";
  for (const char* closer : {"->", ";", "=>", ")", "]", "{", "}", "=", ":", "(", "in", ">"}) {
    if (words.contains(closer)) return fmt::format("`{}`", closer);
  }
  return words.empty() ? "nothing more" : fmt::format("`{}`", *words.begin());
}

// Advice for habits from other languages, and for members in the wrong kind of model.
const char* advice(const std::string& previous, const std::string& found, const std::string& next,
                   bool between_members) {
  static const std::set<std::string> atomic_members = {"state",    "ta",       "init",     "output",
                                                       "internal", "external", "confluent"};
  if (found == "=") return "to compare, write `==`";
  if ((found == "+" || found == "-") && previous == found) return "there is no `++` or `--`; write `+= 1` or `-= 1`";
  if (found == "and" || found == "or" || previous == "not") return "the logical operators are `&&`, `||` and `!`";
  if (found == "..") return "a range stands only in a `for`, a comprehension or a component array";
  if (between_members && (found == "component" || found == "select" || next == "->" || next == ".")) {
    return "components and couplings belong in a `coupled` model";
  }
  if (atomic_members.contains(previous) || (between_members && found == "fn")) {
    return "if this is a coupled model, it cannot have state, functions or transitions; only an `atomic` model does";
  }
  if (between_members && found == "var") return "a model's variables are declared with `state`";
  return nullptr;
}

}  // namespace

void StopAtFirstError::reportError(antlr4::Parser* parser, const antlr4::RecognitionException& error) {
  SyntaxError stop{error.getOffendingToken(), parser->getExpectedTokens(), parser->getContext()->getRuleIndex()};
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
  SyntaxError stop{parser->getCurrentToken(), parser->getExpectedTokens(), parser->getContext()->getRuleIndex()};
  throw std::move(stop);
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
  if (expected == "a name" && !at_end && std::isalpha(static_cast<unsigned char>(found[0])) != 0) {
    diagnostics.report(where, Diag::ReservedWord, found);
    return;
  }
  Diagnostic& reported = diagnostics.report(where, Diag::Expected, expected,
                                            at_end ? "the end of the file" : fmt::format("`{:.40}`", found));
  const std::string next = at_end ? "" : tokens.get(index + 1)->getText();
  if (const char* help = advice(previous->getText(), found, next, error.rule == P::RuleModelDecl)) reported.help(help);
}

}  // namespace devsc
