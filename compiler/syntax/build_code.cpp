// Statements and expressions.
#include <algorithm>
#include <map>

#include "compiler/support/diagnostics/syntax.h"
#include "compiler/support/limits.h"
#include "compiler/syntax/builder.h"

namespace devsc {

using ast::Expr;
using ast::Statement;

namespace {

constexpr int fallback_level = 0;
constexpr int comparison_level = 3;

int level_of(const std::string& spelling) {
  static const std::map<std::string, int> levels = {
      {"??", fallback_level},
      {"||", 1},
      {"&&", 2},
      {"|", 4},
      {"^", 5},
      {"&", 6},
      {"<<", 7},
      {">>", 7},
      {"+", 8},
      {"-", 8},
      {"*", 9},
      {"/", 9},
      {"%", 9},
  };
  const auto found = levels.find(spelling);
  return found == levels.end() ? comparison_level : found->second;
}

// Moves its arguments into a vector, which a braced list would copy.
template <class... Exprs>
std::vector<Expr> list_of(Exprs... exprs) {
  std::vector<Expr> list;
  (list.push_back(std::move(exprs)), ...);
  return list;
}

// Of `wait(x)` or `wait(x).f()`, what is left if `wait` is the keyword.
std::optional<Expr> after_wait(Expr chain) {
  Expr* link = &chain;
  while (link->kind == Expr::Call || link->kind == Expr::Member || link->kind == Expr::Index) {
    const Expr& head = (*link)[0];
    if (link->kind == Expr::Call && head.kind == Expr::Name && head.text == "wait") {
      if (link->operands.size() != 2 || !link->names[0].text.empty()) break;
      Expr bracketed = std::move(link->operands[1]);
      *link = std::move(bracketed);
      return chain;
    }
    link = link->operands.data();
  }
  return {};
}

}  // namespace

Statement Builder::block(P::BlockContext* context) {
  Statement built{Statement::Block, at(context->start)};
  for (auto* inner : context->statement()) built.body.push_back(statement(inner));
  return built;
}

Statement Builder::statement(P::StatementContext* context) {
  if (auto* simple = context->simpleStatement()) return simple_statement(simple);
  if (auto* asserted = context->assertion()) return assertion(asserted);
  if (auto* guarded = context->tryStatement()) return try_statement(guarded);
  Statement built{Statement::Block, at(context->start)};
  const auto add = [&](P::ExpressionContext* value) {
    if (value != nullptr) built.exprs.push_back(expression(value));
  };
  const auto add_blocks = [&](const std::vector<P::BlockContext*>& blocks) {
    for (auto* inner : blocks) built.body.push_back(block(inner));
  };
  if (auto* variable = context->variable()) {
    built.kind = variable->which->getText() == "let" ? Statement::Let : Statement::Var;
    built.name = name(variable->name());
    built.type = optional_type(variable->type());
    add(variable->expression());
  } else if (auto* branches = context->ifStatement()) {
    built.kind = Statement::If;
    for (auto* condition : branches->guard()) built.exprs.push_back(guard(condition));
    add_blocks(branches->block());
  } else if (auto* loop = context->whileStatement()) {
    built.kind = Statement::While;
    built.exprs.push_back(guard(loop->guard()));
    add_blocks({loop->block()});
  } else if (auto* each = context->forStatement()) {
    built.kind = Statement::For;
    built.name = name(each->name());
    built.exprs.push_back(range(each->range()));
    add_blocks({each->block()});
  } else if (auto* match = context->matchStatement()) {
    built.kind = Statement::Match;
    add(match->expression());
    for (auto* patterns : match->expressions()) {
      built.exprs.push_back(make(Expr::Patterns, at(patterns), expressions(patterns->expression())));
    }
    add_blocks(match->block());
  } else if (auto* jump = context->jump()) {
    const std::string word = jump->which->getText();
    built.kind = word == "break" ? Statement::Break : word == "continue" ? Statement::Continue : Statement::Return;
    add(jump->expression());
  } else if (auto* wait = context->waitStatement()) {
    built.kind = wait->UNTIL() != nullptr ? Statement::WaitUntil : Statement::Wait;
    add(wait->expression());
  } else if (auto* deferred = context->deferStatement()) {
    built.kind = Statement::Defer;
    add_blocks({deferred->block()});
  } else {
    auto* emit = context->emitStatement();
    built.kind = Statement::Emit;
    built.name = name(emit->name());
    built.index = optional_expression(emit->index);
    add(emit->value);
  }
  return built;
}

Statement Builder::try_statement(P::TryStatementContext* context) {
  Statement built{Statement::Try, at(context->start)};
  built.body.push_back(block(context->block()));
  for (auto* written : context->tryArm()) {
    Statement arm{written->start->getText() == "after" ? Statement::After : Statement::When, at(written->start)};
    arm.exprs.push_back(expression(written->expression()));
    arm.body.push_back(block(written->block()));
    built.body.push_back(std::move(arm));
  }
  return built;
}

Expr Builder::guard(P::GuardContext* context) {
  if (context->pattern == nullptr) return expression(context->expression());
  Expr pattern = operand(context->pattern);
  return make(Expr::Bind, at(context), list_of(std::move(pattern), expression(context->expression())));
}

Statement Builder::assertion(P::AssertionContext* context) {
  return {.kind = Statement::Assert, .where = at(context), .exprs = expressions(context->expression())};
}

Statement Builder::simple_statement(P::SimpleStatementContext* context) {
  Statement built{.kind = Statement::Evaluate, .where = at(context), .exprs = expressions(context->expression())};
  if (auto* sign = context->assignOperator()) {
    built.kind = Statement::Assign;
    built.name = {sign->getText(), at(sign)};
    if (at(sign).length != built.name.text.size()) diagnostics_.report(at(sign), Diag::SplitOperator, built.name.text);
  } else if (context->start->getText() == "wait") {
    if (std::optional<Expr> time = after_wait(built.exprs[0])) {
      built.kind = Statement::Wait;
      built.where = at(context->start);
      built.exprs.insert(built.exprs.begin(), std::move(*time));
    }
  } else if (const Expr& word = built.exprs[0]; word.kind == Expr::Name) {
    if (word.text == "keep") built.kind = Statement::Keep;
    if (word.text == "restart") built.kind = Statement::Restart;
    if (word.text == "stop") built.kind = Statement::Stop;
    if (built.kind != Statement::Evaluate) built.exprs.clear();
  }
  return built;
}

Expr Builder::make(Expr::Kind kind, Location where, std::vector<Expr> operands, std::string text) {
  Expr built{kind, where, std::move(text), std::move(operands)};
  for (const Expr& inner : built.operands) built.depth = std::max(built.depth, inner.depth + 1);
  if (built.depth > limits::syntax_nesting + 1) diagnostics_.fatal(where, Diag::NestedTooDeeply);
  return built;
}

std::optional<Expr> Builder::optional_expression(P::ExpressionContext* context) {
  if (context == nullptr) return {};
  return expression(context);
}

std::vector<Expr> Builder::expressions(const std::vector<P::ExpressionContext*>& contexts) {
  std::vector<Expr> built;
  built.reserve(contexts.size());
  for (auto* context : contexts) built.push_back(expression(context));
  return built;
}

Expr Builder::expression(P::ExpressionContext* context) {
  std::size_t next = 0;
  Expr first = chain(context->operand(), context->binaryOperator(), next, 0);
  std::vector<Expr> operands = expressions(context->expression());
  if (operands.empty()) return first;
  operands.insert(operands.begin(), std::move(first));
  return make(Expr::Conditional, at(context), std::move(operands));
}

// Precedence climbing: takes operands from `next` on while their operators bind at least as tightly as `loosest`.
Expr Builder::chain(const std::vector<P::OperandContext*>& operands,
                    const std::vector<P::BinaryOperatorContext*>& operators, std::size_t& next, int loosest) {
  const antlr4::Token* first = operands[next]->start;
  Expr left = operand(operands[next]);
  bool compared = false;
  bool left_is_test = false;  // a comparison, `&&` or `||`, without brackets
  while (next < operators.size()) {
    auto* sign = operators[next];
    std::string spelling = sign->getText();
    const int level = level_of(spelling);
    if (level < loosest) break;
    if (at(sign).length != spelling.size()) diagnostics_.report(at(sign), Diag::SplitOperator, spelling);
    if (level == comparison_level && std::exchange(compared, true)) {
      Diagnostic& chained = diagnostics_.report(at(sign), Diag::ChainedComparison);
      if (left.text == "<" && spelling == ">" && operands[next + 1]->start->getText() == "(") {
        chained.help(
            "type arguments are not written in a call; they follow from the arguments, or from a "
            "written type, as in `state s: Store<int> = Store(3);`");
      }
    }
    const std::size_t right_begins = ++next;
    Expr right = chain(operands, operators, next, level + 1);
    const bool right_is_test = next > right_begins && level_of(right.text) <= comparison_level;
    if (level == fallback_level && (left_is_test || right_is_test)) {
      diagnostics_.report(at(sign), Diag::LooseFallback, left_is_test ? left.text : right.text)
          .help("add brackets, as in `(x ?? 0) > 3` or `x ?? (y > 3)`");
    }
    left_is_test = level != fallback_level && level <= comparison_level;
    left = make(Expr::Operator, location_of(file_, first, operands[next]->stop),
                list_of(std::move(left), std::move(right)), std::move(spelling));
  }
  return left;
}

Expr Builder::range(P::RangeContext* context) {
  std::vector<Expr> bounds = expressions(context->expression());
  return bounds.size() == 1 ? std::move(bounds[0]) : make(Expr::Range, at(context), std::move(bounds));
}

Expr Builder::operand(P::OperandContext* context) {
  auto* head = context->primary();
  Expr built = primary(head);
  for (auto* postfix : context->postfix()) {
    const Location where = location_of(file_, head->start, postfix->stop);
    if (auto* arguments = postfix->arguments()) {
      built = call(std::move(built), arguments, where);
    } else if (auto* indices = postfix->subscript()) {
      std::vector<Expr> operands = expressions(indices->expression());
      operands.insert(operands.begin(), std::move(built));
      built = make(indices->isSlice != nullptr ? Expr::Slice : Expr::Index, where, std::move(operands));
    } else if (auto* types = postfix->types()) {
      built = generic(built, types, where);
    } else {
      built = make(Expr::Member, where, list_of(std::move(built)));
      built.names = {name(postfix->name())};
    }
  }
  for (auto sign = context->prefix.rbegin(); sign != context->prefix.rend(); ++sign) {
    built =
        make(Expr::Operator, location_of(file_, *sign, context->stop), list_of(std::move(built)), (*sign)->getText());
  }
  return built;
}

Expr Builder::call(Expr callee, P::ArgumentsContext* context, Location where) {
  std::vector<Expr> operands = list_of(std::move(callee));
  std::vector<ast::Name> labels;
  for (auto* argument : context->argument()) {
    labels.push_back(name(argument->name()));
    operands.push_back(expression(argument->expression()));
  }
  Expr built = make(Expr::Call, where, std::move(operands));
  built.names = std::move(labels);
  return built;
}

Expr Builder::generic(const Expr& named, P::TypesContext* context, Location where) {
  std::optional<ast::Type> model = ast::as_model_name(named);
  if (!model)
    diagnostics_.fatal(named.where, Diag::Expected, "a model's name before these type arguments", "an expression");
  model->where = where;
  for (auto* argument : context->type()) model->arguments.push_back(type(argument));
  return {.kind = Expr::Generic, .where = where, .type = std::make_shared<const ast::Type>(std::move(*model))};
}

Expr Builder::primary(P::PrimaryContext* context) {
  if (const antlr4::Token* literal = context->literal) {
    if (literal->getType() == P::STRING) return string(literal);
    return {literal->getType() == P::NUMBER ? Expr::Number : Expr::Keyword, at(literal), literal->getText()};
  }
  if (auto* process = context->started) {
    Expr built = call({Expr::Name, at(process), name(process).text}, context->arguments(), at(context));
    built.kind = Expr::Start;
    return built;
  }
  if (auto* word = context->name())
    return {context->dot != nullptr ? Expr::Dot : Expr::Name, at(context), name(word).text};
  if (auto* inner = context->expression()) return expression(inner);
  if (auto* listed = context->brackets()) return brackets(listed);
  if (auto* lambda = context->lambda()) {
    Expr built = make(Expr::Lambda, at(context), list_of(expression(lambda->expression())));
    built.names = names(lambda->name());
    return built;
  }
  auto* match = context->matchExpression();
  std::vector<Expr> operands = list_of(expression(match->expression()));
  for (auto* arm : match->arm()) {
    operands.push_back(make(Expr::Patterns, at(arm->expressions()), expressions(arm->expressions()->expression())));
    operands.push_back(expression(arm->expression()));
  }
  return make(Expr::Match, at(context->start), std::move(operands));
}

Expr Builder::brackets(P::BracketsContext* context) {
  if (context->expression() == nullptr) return {context->emptyMap != nullptr ? Expr::Map : Expr::List, at(context)};
  std::vector<Expr> operands = list_of(expression(context->expression()));
  if (auto* clauses = context->comprehension()) return comprehension(std::move(operands[0]), clauses, at(context));
  if (auto* fill = context->fill()) {
    operands.push_back(expression(fill->expression()));
    return make(Expr::Fill, at(context), std::move(operands));
  }
  auto* map = context->mapRest();
  for (auto* rest : map != nullptr ? map->expression() : context->listRest()->expression()) {
    operands.push_back(expression(rest));
  }
  return make(map != nullptr ? Expr::Map : Expr::List, at(context), std::move(operands));
}

Expr Builder::comprehension(Expr element, P::ComprehensionContext* context, Location where) {
  std::vector<Expr> operands = list_of(std::move(element));
  std::vector<ast::Name> variables;
  for (auto* part : context->children) {
    if (auto* variable = dynamic_cast<P::NameContext*>(part)) variables.push_back(name(variable));
    if (auto* source = dynamic_cast<P::RangeContext*>(part)) operands.push_back(range(source));
    if (auto* filter = dynamic_cast<P::ExpressionContext*>(part)) {
      variables.emplace_back();
      operands.push_back(expression(filter));
    }
  }
  Expr built = make(Expr::Comprehension, where, std::move(operands));
  // Each clause is a level around the next. The first two are within the comprehension's own.
  built.depth += std::max(0, static_cast<int>(variables.size()) - 2);
  if (built.depth > limits::syntax_nesting + 1) diagnostics_.fatal(where, Diag::NestedTooDeeply);
  built.names = std::move(variables);
  return built;
}

Expr Builder::string(const antlr4::Token* token) {
  static constexpr std::string_view letters = "nt\"\\";
  static constexpr std::string_view meanings = "\n\t\"\\";
  const std::string written = token->getText();
  Expr built{Expr::String, at(token)};
  for (std::size_t index = 1; index + 1 < written.size(); ++index) {
    if (written[index] != '\\') {
      built.text += written[index];
    } else if (const std::size_t known = letters.find(written[++index]); known != std::string_view::npos) {
      built.text += meanings[known];
    } else {
      diagnostics_.report(built.where, Diag::UnknownEscape);
    }
  }
  return built;
}

}  // namespace devsc
