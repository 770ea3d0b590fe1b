#include "compiler/syntax/parse.h"

#include <llvm/Support/ConvertUTF.h>

#include <algorithm>

#include "DevsLexer.h"
#include "compiler/support/diagnostics/syntax.h"
#include "compiler/support/limits.h"
#include "compiler/syntax/contextual_words.h"
#include "compiler/syntax/repair.h"
#include "compiler/syntax/roles.h"
#include "compiler/syntax/syntax_error.h"

namespace devsc {
namespace {

using antlr4::Token;

// No level of nesting takes more of the grammar's rules than this.
constexpr int rules_per_level = 6;

int nesting(char sign) {
  return (sign == '{' || sign == '[' || sign == '(') - (sign == '}' || sign == ']' || sign == ')');
}

// Whether this is part of what follows a component's `=`, and in no brackets there.
bool makes_component(antlr4::tree::ParseTree* tree) {
  for (tree = tree->parent; tree != nullptr; tree = tree->parent) {
    const std::size_t rule = static_cast<antlr4::ParserRuleContext*>(tree)->getRuleIndex();
    if (rule == DevsParser::RuleComponentDecl) return true;
    if (rule == DevsParser::RulePostfix || rule == DevsParser::RuleBrackets || rule == DevsParser::RuleDimension) break;
  }
  return false;
}

class NestingParser : public DevsParser, private antlr4::tree::ParseTreeListener {
 public:
  NestingParser(antlr4::TokenStream* tokens, ContextualWords& words, FileId file, Diagnostics& diagnostics)
      : DevsParser(tokens), words_(words), file_(file), diagnostics_(diagnostics) {
    removeErrorListeners();
    addParseListener(this);
    setErrorHandler(std::make_shared<StopAtFirstError>());
    getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(antlr4::atn::PredictionMode::SLL);
  }

  void enterEveryRule(antlr4::ParserRuleContext* context) override {
    if (++depth_ > rules_per_level * limits::syntax_nesting) {
      diagnostics_.fatal(location_of(file_, context->start, context->start), Diag::NestedTooDeeply);
    }
    if (context->getRuleIndex() == RuleStatement) words_.at_statement(_input->index());
    if (context->getRuleIndex() == RuleTarget) words_.at_target(_input->index());
  }
  void exitEveryRule(antlr4::ParserRuleContext* context) override {
    --depth_;
    if (context->getRuleIndex() == RulePrimary || context->getRuleIndex() == RulePostfix)
      words_.after_name(_input->index(), [context] { return makes_component(context); });
    if (context->getRuleIndex() != RuleBlock) return;
    const std::size_t outer = static_cast<antlr4::ParserRuleContext*>(context->parent)->getRuleIndex();
    if (outer == RuleTryStatement || outer == RuleTryArm) words_.at_arm(_input->index());
  }
  void visitTerminal(antlr4::tree::TerminalNode*) override {}
  void visitErrorNode(antlr4::tree::ErrorNode*) override {}

 private:
  ContextualWords& words_;
  FileId file_;
  Diagnostics& diagnostics_;
  int depth_ = 0;
};

// The tokens of one file, and the parsers that read them.
class Reader {
 public:
  Reader(FileId file, const std::string& text, Diagnostics& diagnostics)
      : file_(file), diagnostics_(diagnostics), input_(text), lexer_(&input_), tokens_(&lexer_), words_(tokens_) {
    const std::size_t errors = diagnostics.error_count();
    lexer_.removeErrorListeners();
    tokens_.fill();
    check_tokens();
    words_.scan();
    has_strays_ = diagnostics.error_count() > errors;
  }
  Reader(FileId file, Diagnostics& diagnostics) : Reader(file, require_utf8(file, diagnostics), diagnostics) {}

  // Whether declarations() can go on after an error.
  bool can_recover() const { return balanced_ && !has_strays_; }

  std::vector<ast::Declaration> declarations(const std::function<void(antlr4::ParserRuleContext&)>& visit = {}) {
    std::vector<ast::Declaration> parsed;
    for (std::size_t start = 0; tokens_.seek(start), !has_strays_ && tokens_.LA(1) != Token::EOF;) {
      try {
        // A parser for each declaration, because a parser keeps every tree that it has made.
        NestingParser parser(&tokens_, words_, file_, diagnostics_);
        DevsParser::DeclarationContext* tree = parser.declaration();
        parsed.push_back(Builder(file_, diagnostics_).declaration(tree));
        parsed.back().last = location_of(file_, tree->stop, tree->stop);
        if (visit) visit(*tree);
        start = tokens_.index();
      } catch (const SyntaxError& error) {
        report(error);
        if (balanced_ && hide_statement(start, error)) continue;
        hide(start, tokens_.size() - 1);
        break;
      }
    }
    return parsed;
  }

  ast::Losses losses() {
    ast::Losses lost;
    for (const Token* token : tokens_.getTokens()) {
      if (token->getChannel() == Token::DEFAULT_CHANNEL) continue;
      lost.words.insert(token->getText());
      lost.lines.emplace(file_, token->getLine());
    }
    return lost;
  }

  // For a text that is one piece of syntax, which `read` gives from a parser and a builder.
  auto alone(const auto& read) {
    if (has_strays_) throw CompileFailure();
    try {
      NestingParser parser(&tokens_, words_, file_, diagnostics_);
      return read(parser, Builder(file_, diagnostics_));
    } catch (const SyntaxError& error) {
      report(error);
      throw CompileFailure();
    }
  }

 private:
  void report(const SyntaxError& error) {
    report_syntax_error(error, tokens_, lexer_.getVocabulary(), file_, diagnostics_);
  }

  // The character that a token of one character is, else 0.
  char sign(std::size_t index) {
    const Token* token = tokens_.get(index);
    const bool single = token->getStartIndex() == token->getStopIndex() && token->getType() != Token::EOF;
    return single && token->getChannel() == Token::DEFAULT_CHANNEL ? token->getText()[0] : '\0';
  }

  void check_tokens() {
    static constexpr std::string_view openers = "([{";
    static constexpr std::string_view closers = ")]}";
    std::string open;
    for (std::size_t index = 0; index < tokens_.size(); ++index) {
      const Token* token = tokens_.get(index);
      const Location where = location_of(file_, token, token);
      if (token->getType() == DevsLexer::OPEN_COMMENT) diagnostics_.report(where, Diag::Unclosed, "comment", "*/");
      if (token->getType() == DevsLexer::OPEN_STRING) diagnostics_.report(where, Diag::Unclosed, "string", "\"");
      if (token->getType() == DevsLexer::STRAY) report_stray(token, where);
      const char character = sign(index);
      if (const std::size_t kind = openers.find(character); kind != std::string_view::npos) open += closers[kind];
      if (open.size() > limits::syntax_nesting) diagnostics_.fatal(where, Diag::NestedTooDeeply);
      if (closers.find(character) != std::string_view::npos) {
        balanced_ = balanced_ && open.ends_with(character);
        if (!open.empty()) open.pop_back();
      }
    }
    balanced_ = balanced_ && open.empty();
  }

  void report_stray(const Token* token, Location where) {
    // One error for a line: the rest of it is most likely the same mistake.
    if (std::exchange(stray_line_, where.line) == where.line) return;
    input_.seek(token->getStartIndex());
    const std::size_t code = input_.LA(1);
    Diagnostic& stray =
        diagnostics_.report(where, Diag::StrayCharacter,
                            code > ' ' && code < 127 ? "`" + token->getText() + "`" : fmt::format("U+{:04X}", code));
    if (code == '#') stray.help("a comment starts with `//`");
    if (code == '\'' || code == 0x201c || code == 0x201d) stray.help("a string stands between plain double quotes");
    if (code == 0xa0) stray.help("this is a no-break space; type a plain one");
  }

  // Takes the statement around a faulty token out of the parser's sight, so that what follows can still be checked.
  bool hide_statement(std::size_t declaration, const SyntaxError& error) {
    const std::size_t faulty = error.found->getTokenIndex();
    std::size_t first = start_of_statement(declaration, faulty);
    // A `try` cannot stay without its first arm.
    if (first > declaration && sign(first - 1) == '}') {
      const std::size_t body = opening_brace(declaration, first - 1);
      if (body > declaration && tokens_.get(body - 1)->getType() == DevsParser::TRY) first = body - 1;
    }
    // Inside brackets or the arms of a match, what is left over would make errors of its own.
    int brackets = 0;
    for (std::size_t index = declaration; index < first; ++index) {
      brackets += (sign(index) == '(' || sign(index) == '[') - (sign(index) == ')' || sign(index) == ']');
    }
    std::size_t end = first;
    for (int depth = 0; end + 1 < tokens_.size();) {
      const char character = sign(end);
      if (depth == 0 && (character == '}' || (end == faulty && end > first && follows_unended_line(error)))) break;
      ++end;
      depth += nesting(character);
      const bool complete =
          character == ';' || (character == '}' && sign(end) != ';' && tokens_.get(end)->getText() != "else");
      if (depth == 0 && complete && end > faulty) break;
    }
    return (brackets == 0 && is_statement_list(declaration, first) && hide(first, end)) ||
           hide_declaration(declaration, faulty);
  }

  // Then the faulty token most likely begins a sound statement.
  bool follows_unended_line(const SyntaxError& error) {
    const auto expected = error.expected.toList();
    return error.found->getLine() > tokens_.get(error.found->getTokenIndex() - 1)->getLine() &&
           std::ranges::any_of(expected,
                               [&](auto type) { return lexer_.getVocabulary().getLiteralName(type) == "';'"; });
  }

  std::size_t start_of_statement(std::size_t declaration, std::size_t token) {
    while (token > declaration && sign(token - 1) != '{' && sign(token - 1) != ';') {
      if (sign(token - 1) != '}') {
        --token;
      } else if (is_statement_list(declaration, token - 1)) {
        break;
      } else {
        token = opening_brace(declaration, token - 1);
      }
    }
    return token;
  }

  // Of the braces around `token`.
  std::size_t opening_brace(std::size_t declaration, std::size_t token) {
    for (int depth = 0; token > declaration && depth >= 0;) {
      --token;
      depth += (sign(token) == '}') - (sign(token) == '{');
    }
    return token;
  }

  // Whether the braces around `token` hold statements or members, not the arms of a match or an enum's names.
  bool is_statement_list(std::size_t declaration, std::size_t token) {
    token = opening_brace(declaration, token);
    for (; token > declaration && sign(token - 1) != '{' && sign(token - 1) != '}' && sign(token - 1) != ';'; --token) {
      const std::string word = tokens_.get(token - 1)->getText();
      if (word == "=>") return true;
      if (word == "match" || word == "enum") return false;
    }
    return true;
  }

  bool hide_declaration(std::size_t first, std::size_t faulty) {
    int depth = 0;
    for (std::size_t end = first; end + 1 < tokens_.size();) {
      const char character = sign(end++);
      depth += nesting(character);
      if (depth == 0 && end > faulty && (character == ';' || (character == '}' && sign(end) != ';')))
        return hide(first, end);
    }
    return false;
  }

  // Returns whether any was still in sight. If none was, parsing again would only meet the same error.
  bool hide(std::size_t first, std::size_t end) {
    bool any = false;
    for (; first < end; ++first) {
      auto& token = dynamic_cast<antlr4::WritableToken&>(*tokens_.get(first));
      any = any || token.getChannel() == Token::DEFAULT_CHANNEL;
      token.setChannel(Token::HIDDEN_CHANNEL);
    }
    return any;
  }

  FileId file_;
  Diagnostics& diagnostics_;
  antlr4::ANTLRInputStream input_;
  DevsLexer lexer_;
  antlr4::CommonTokenStream tokens_;
  ContextualWords words_;
  bool balanced_ = true;
  bool has_strays_ = false;
  std::uint32_t stray_line_ = 0;
};

}  // namespace

std::string normalise_source(std::string text) {
  static constexpr std::string_view mark = "\xef\xbb\xbf";
  while (text.starts_with(mark)) text.erase(0, mark.size());
  for (std::size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  return text;
}

const std::string& require_utf8(FileId file, Diagnostics& diagnostics) {
  const std::string& text = diagnostics.sources()[file].text;
  const auto* begin = reinterpret_cast<const llvm::UTF8*>(text.data());
  const llvm::UTF8* stop = begin;
  llvm::isLegalUTF8String(&stop, begin + text.size());
  stop = std::find(begin, stop, 0);
  if (stop == begin + text.size()) return text;
  const auto line = static_cast<std::uint32_t>(std::count(begin, stop, '\n') + 1);
  diagnostics.fatal({file, line, 1, 0}, Diag::NotUtf8);
}

ast::File parse_file(FileId file, Diagnostics& diagnostics) {
  const std::size_t errors = diagnostics.error_count();
  ast::File parsed{file, Reader(file, diagnostics).declarations()};
  if (diagnostics.error_count() > errors) throw CompileFailure();
  return parsed;
}

ast::File parse_leniently(FileId file, Diagnostics& diagnostics) {
  const std::size_t reported = diagnostics.all().size();
  Reader reader(file, diagnostics);
  ast::File parsed{file, reader.declarations(), reader.losses()};
  if (!reader.can_recover()) {
    // The errors of a text that is not the user's are not shown.
    Diagnostics unheard(diagnostics.sources());
    Reader second(file, repaired(diagnostics.sources()[file].text), unheard);
    parsed = {file, second.declarations(), second.losses()};
  }
  for (std::size_t at = reported; at < diagnostics.all().size(); ++at) {
    const Diagnostic& each = diagnostics.all()[at];
    if (each.kind->severity != Severity::Warning) parsed.losses.lines.emplace(file, each.where.line);
  }
  return parsed;
}

std::vector<Lexeme> parse_lexemes(FileId file, Diagnostics& diagnostics) {
  Reader reader(file, diagnostics);
  std::vector<Lexeme> lexemes = read_lexemes(diagnostics.sources()[file].text);
  std::vector<Lexeme*> tokens;
  for (Lexeme& lexeme : lexemes) {
    if (lexeme.kind != Lexeme::Comment) tokens.push_back(&lexeme);
  }
  reader.declarations([&](antlr4::ParserRuleContext& tree) { note_roles(tree, tokens); });
  diagnostics.stop_if_errors();
  return lexemes;
}

ast::Expr parse_expression(FileId file, Diagnostics& diagnostics) {
  const std::size_t errors = diagnostics.error_count();
  ast::Expr parsed = Reader(file, diagnostics).alone([](DevsParser& parser, Builder builder) {
    return builder.expression(parser.loneExpression()->expression());
  });
  if (diagnostics.error_count() > errors) throw CompileFailure();
  return parsed;
}

ast::Declaration parse_property(FileId file, Diagnostics& diagnostics) {
  const std::size_t errors = diagnostics.error_count();
  ast::Declaration parsed = Reader(file, diagnostics).alone([](DevsParser& parser, Builder builder) {
    return builder.property(parser.loneProperty()->question());
  });
  if (diagnostics.error_count() > errors) throw CompileFailure();
  return parsed;
}

}  // namespace devsc
