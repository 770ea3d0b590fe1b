#include "compiler/syntax/contextual_words.h"

#include <set>

#include "DevsParser.h"

namespace devsc {

std::string ContextualWords::text(std::size_t token) const {
  return token + 1 < tokens_.size() ? tokens_.get(token)->getText() : "";
}

bool ContextualWords::is_word(std::size_t token) const {
  const std::string word = text(token);
  return !word.empty() && (word[0] == '_' || (word[0] >= 'a' && word[0] <= 'z') || (word[0] >= 'A' && word[0] <= 'Z'));
}

// Whether the operator of an assignment begins here.
bool ContextualWords::assigns(std::size_t token) const {
  static const std::set<std::string> signs = {"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<="};
  const std::string sign = text(token);
  if (sign == "=") return text(token - 1) != ">";
  return signs.contains(sign) || (sign == ">" && text(token + 1) == ">" && text(token + 2) == "=");
}

bool ContextualWords::begins_call_or_assignment(std::size_t token) const {
  for (++token; text(token) == "(" || text(token) == "[" || text(token) == ".";) {
    token = text(token) == "." ? token + 2 : after_[token];
  }
  return assigns(token) || (text(token) == ";" && text(token - 1) == ")");
}

void ContextualWords::make_keyword(std::size_t token, std::size_t type) {
  dynamic_cast<antlr4::WritableToken&>(*tokens_.get(token)).setType(type);
}

void ContextualWords::scan() {
  // These can follow a name and come before a bracket, as in `for start in (a)..b`.
  static const std::set<std::string> joining = {"in", "if", "for"};
  after_.assign(tokens_.size(), tokens_.size());
  std::vector<std::size_t> open;
  for (std::size_t token = 0; token < tokens_.size(); ++token) {
    const std::string word = text(token);
    if (word == "(" || word == "[") {
      open.push_back(token);
      continue;
    }
    after_[token] = token + 1;
    if ((word == ")" || word == "]") && !open.empty()) {
      after_[open.back()] = token + 1;
      open.pop_back();
    }
    if (word == "start" && is_word(token + 1) && !joining.contains(text(token + 1)) && text(token + 2) == "(") {
      make_keyword(token, DevsParser::START);
    }
    if (word == "extern" && text(token + (text(token + 1) == "impure" ? 2 : 1)) == "fn") {
      make_keyword(token, DevsParser::EXTERN);
      if (text(token + 1) == "impure") make_keyword(token + 1, DevsParser::IMPURE);
    }
    if (word == "dynamic" && text(token + 1) == "component" && is_word(token + 2))
      make_keyword(token, DevsParser::DYNAMIC);
  }
  pair_angles();
}

void ContextualWords::pair_angles() {
  std::vector<std::size_t> open;
  bool type_ended = false;  // with the token before
  for (std::size_t token = 0; token < tokens_.size(); ++token) {
    const std::string word = text(token);
    if (!open.empty() && word == "enum" && text(token + 1) == "{") {
      while (token < tokens_.size() && text(token) != "}") ++token;
      type_ended = true;
      continue;
    }
    const bool ends_type = word == ">" || word == "?" || word == "??";
    const bool fits = is_word(token) ? !type_ended : ends_type || word == "<" || word == "," || word == ".";
    if (!fits) open.clear();
    if (word == "<") open.push_back(token);
    if (word == ">" && !open.empty()) {
      after_types_[open.back()] = token + 1;
      open.pop_back();
    }
    type_ended = ends_type || is_word(token);
  }
}

void ContextualWords::at_target(std::size_t token) {
  if (!is_word(token + 1) || text(token + 1) == "if") return;
  if (text(token) == "new") make_keyword(token, DevsParser::NEW);
  if (text(token) == "delete") make_keyword(token, DevsParser::DELETE);
}

void ContextualWords::after_name(std::size_t token, const std::function<bool()>& makes_component) {
  // No comparison can be followed by one of these.
  static const std::set<std::string> closing = {",", ")", ":", "}", ";", ""};
  const auto end = after_types_.find(token);
  if (end == after_types_.end() || !is_word(token - 1)) return;
  const std::string next = text(end->second);
  if (closing.contains(next) || (next == "(" && makes_component())) make_keyword(token, DevsParser::TYPE_OPEN);
}

void ContextualWords::at_statement(std::size_t token) {
  const std::string word = text(token);
  if (word == "try" && text(token + 1) == "{") make_keyword(token, DevsParser::TRY);
  if (word == "defer" && text(token + 1) == "{") make_keyword(token, DevsParser::DEFER);
  if (word != "wait" || text(token + 1) == "." || begins_call_or_assignment(token)) return;
  make_keyword(token, DevsParser::WAIT);
  if (text(token + 1) == "until" && text(token + 2) != ";") make_keyword(token + 1, DevsParser::UNTIL);
}

void ContextualWords::at_arm(std::size_t token) {
  if (text(token) != "after" && text(token) != "when") return;
  std::size_t end = token + 1;
  while (end < after_.size() && text(end) != "{" && text(end) != ";" && text(end) != "}" && !assigns(end)) {
    end = after_[end];
  }
  if (text(end) == "{") make_keyword(token, DevsParser::ARM);
}

}  // namespace devsc
