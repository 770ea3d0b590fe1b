#include "compiler/syntax/lexemes.h"

#include <algorithm>

#include "DevsLexer.h"
#include "compiler/syntax/roles.h"

namespace devsc {
namespace {

using P = DevsParser;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

// Goes through the text, by the characters that ANTLR counts.
class Cutter {
 public:
  explicit Cutter(const std::string& text) : text_(text) {}

  // The lexer drops comments, so they are what is not white space between its tokens.
  void take_comments_before(std::size_t character) {
    while (character_ < character && offset_ < text_.size()) {
      const std::string_view rest = std::string_view(text_).substr(offset_);
      if (!rest.starts_with('/')) {
        step();
        continue;
      }
      const std::size_t end = offset_ + (rest.starts_with("//") ? std::min(rest.find_first_of("\r\n"), rest.size())
                                                                : rest.find("*/", 2) + 2);
      take(Lexeme::Comment, [&] { return offset_ < end; });
    }
  }

  void take_token(Lexeme::Kind kind, std::size_t last_character) {
    take(kind, [&] { return character_ <= last_character && offset_ < text_.size(); });
  }

  std::vector<Lexeme> lexemes;

 private:
  void step() {
    const bool ends_line = text_[offset_] == '\n';
    for (++offset_, ++character_; offset_ < text_.size() && continues_character(text_[offset_]);) ++offset_;
    line_ += ends_line ? 1 : 0;
    column_ = ends_line ? 1 : column_ + 1;
  }

  void take(Lexeme::Kind kind, const auto& goes_on) {
    Lexeme lexeme{kind, "", {{}, line_, column_}, offset_, line_ - last_line_};
    for (; goes_on(); step()) ++lexeme.where.length;
    lexeme.text = text_.substr(lexeme.offset, offset_ - lexeme.offset);
    lexemes.push_back(std::move(lexeme));
    last_line_ = line_;
  }

  const std::string& text_;
  std::size_t offset_ = 0, character_ = 0;
  std::uint32_t line_ = 1, column_ = 1, last_line_ = 1;
};

bool is_any(std::size_t rule, std::initializer_list<std::size_t> rules) { return std::ranges::count(rules, rule) > 0; }

void note_spacing(Lexeme& lexeme, std::size_t rule, bool is_first) {
  const std::string& text = lexeme.text;
  const bool is_type = is_any(rule, {P::RuleType, P::RuleTypeParameters, P::RulePostfix});
  const bool is_prefix = rule == P::RuleOperand || (text == "." && rule == P::RulePrimary);
  const bool opens = text == "(" || text == "[";
  const bool opens_value = is_any(rule, {P::RulePrimary, P::RuleBrackets, P::RuleStructuralFor});
  lexeme.hugs_right = opens || is_prefix || text == "." || text == ".." || (text == "<" && is_type);
  lexeme.hugs_left = text == "," || text == ";" || text == ")" || text == "]" || text == ".." ||
                     (opens && !opens_value) || (text == "." && !is_prefix) ||
                     (text == ":" && rule != P::RuleExpression) ||
                     (is_type && (text == "<" || text == ">" || text == "?" || text == "??")) ||
                     (!is_first && is_any(rule, {P::RuleBinaryOperator, P::RuleAssignOperator}));
  lexeme.begins_arm = text == "else" || rule == P::RuleTryArm;
}

}  // namespace

std::vector<Lexeme> read_lexemes(const std::string& text) {
  antlr4::ANTLRInputStream input(text);
  DevsLexer lexer(&input);
  lexer.removeErrorListeners();
  Cutter cutter(text);
  for (auto token = lexer.nextToken(); token->getType() != antlr4::Token::EOF; token = lexer.nextToken()) {
    cutter.take_comments_before(token->getStartIndex());
    const std::size_t type = token->getType();
    cutter.take_token(is_any(type, {DevsLexer::NUMBER, DevsLexer::STRING}) ? Lexeme::Literal
                      : is_any(type, {DevsLexer::STRAY, DevsLexer::OPEN_STRING, DevsLexer::OPEN_COMMENT})
                          ? Lexeme::Stray
                          : Lexeme::Sign,
                      token->getStopIndex());
    Lexeme& taken = cutter.lexemes.back();
    if (taken.kind == Lexeme::Sign && (std::isalpha(taken.text[0]) != 0 || taken.text[0] == '_'))
      taken.kind = Lexeme::Word;
  }
  cutter.take_comments_before(SIZE_MAX);
  return std::move(cutter.lexemes);
}

void note_roles(antlr4::ParserRuleContext& tree, const std::vector<Lexeme*>& tokens) {
  const std::size_t rule = tree.getRuleIndex();
  Lexeme& first = *tokens[tree.start->getTokenIndex()];
  if (is_any(rule, {P::RuleDeclaration, P::RuleStatement, P::RuleStructMember, P::RuleAtomicMember,
                    P::RuleCoupledMember, P::RuleStructure}) ||
      (rule == P::RuleExpressions && dynamic_cast<P::MatchStatementContext*>(tree.parent) != nullptr))
    first.begins_statement = true;
  if (rule == P::RuleEnumMember || rule == P::RuleArm) first.begins_item = true;
  for (antlr4::tree::ParseTree* child : tree.children) {
    if (auto* terminal = dynamic_cast<antlr4::tree::TerminalNode*>(child)) {
      note_spacing(*tokens[terminal->getSymbol()->getTokenIndex()], rule, child == tree.children.front());
    } else {
      note_roles(static_cast<antlr4::ParserRuleContext&>(*child), tokens);
    }
  }
}

}  // namespace devsc
