#include "compiler/check/match.h"

#include <unordered_set>

#include "compiler/check/conversions.h"
#include "compiler/check/enums.h"
#include "compiler/check/expressions.h"
#include "compiler/check/names.h"
#include "compiler/check/optionals.h"
#include "compiler/check/patterns.h"
#include "compiler/check/statements.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {
namespace {

// The value of a literal, or of a constant that is just a literal.
std::optional<Value> known_value(Context& context, const Node& node) {
  if (node.op == Op::Literal) return node.value;
  FunctionId initialiser;
  if (node.op == Op::Constant) initialiser = context.program.constants[node.index].initialiser;
  if (node.op == Op::Field) initialiser = context.scope->model->ir.fields[node.index].initialiser;
  if (!initialiser || context.program[initialiser].body.op != Op::Return) return {};
  return known_value(context, context.program[initialiser].body[0]);
}

Node constant_pattern(Context& context, const Expr& pattern, Type type) {
  const auto local = context.scope->locals.find(pattern.text);
  const bool is_captured_const =
      pattern.kind == Expr::Name && local != context.scope->locals.end() && local->second.is_const;
  const std::size_t outer_locals = is_captured_const ? 0 : context.scope->body->function.locals.size();
  Node constant = expect(context, pattern, type);
  require_constant(context, constant, "a pattern");
  walk(constant, [&](const Node& part) {
    const bool varies = (part.op == Op::Local && part.index < outer_locals) || part.op == Op::Bag ||
                        part.op == Op::BagLength ||
                        (info(part.op).effects & (Draws | ReadsNow | ReadsElapsed | ReadsRemaining)) != 0 ||
                        (part.op == Op::Primitive && info(part.primitive()).source != PrimitiveInfo::Pure);
    if (varies) context.fail(part.where, Diag::NotConstant, "a pattern", context.program.sources->text(part.where));
    if (part.op == Op::Call) context.calls_in_patterns.emplace_back(part.callee(), part.where);
  });
  return constant;
}

// What the subject's tag is compared with.
Node pattern_value(Context& context, const Expr& pattern, Type type) {
  if (!has_data(type)) return constant_pattern(context, pattern, type);
  const std::optional<Int> member = member_pattern(context, pattern, type);
  if (!member) context.fail(pattern.where, Diag::MemberPattern, type->name);
  return int_literal(tag_type(type), pattern.where, *member);
}

std::string uncovered(Type type, const std::unordered_set<Value, ValueHash>& covered) {
  if (type != bool_type && !is(type, Kind::Enum)) return "every other value; add a last arm `_ =>`";
  std::string missing;
  for (std::size_t member = 0; member < (type == bool_type ? 2 : type->fields.size); ++member) {
    if (covered.contains(Value::of_int(static_cast<Int>(member)))) continue;
    missing += missing.empty() ? "" : ", ";
    missing += type != bool_type ? fmt::format("`.{}`", type->fields[member].name) : member == 0 ? "`false`" : "`true`";
  }
  return missing;
}

// The condition of each arm.
std::vector<Node> check_patterns(Context& context, const Node& subject, const std::vector<const Expr*>& arms,
                                 Location where) {
  std::unordered_set<Value, ValueHash> covered;
  bool covers_rest = false;
  std::vector<Node> conditions;
  for (const Expr* arm : arms) {
    Node any = make_node(Op::Match, bool_type, arm->where);
    for (const Expr& pattern : arm->operands) {
      if (covers_rest) context.fail(pattern.where, Diag::UnreachablePattern);
      covers_rest = pattern.kind == Expr::Name && pattern.text == "_";
      if (covers_rest) continue;
      Node constant = pattern_value(context, pattern, subject.type);
      if (has_data(subject.type) && arm->operands.size() > 1 && binds_names(pattern))
        context.fail(pattern.where, Diag::SharedArmBinds);
      const std::optional<Value> known = known_value(context, constant);
      if (known && !covered.insert(*known).second) context.fail(pattern.where, Diag::UnreachablePattern);
      if (!any.operands.empty()) any.operands.push_back(int_literal(bool_type, pattern.where, 1));
      any.operands.push_back(compare(Comparison::Equal, pattern.where, tag_of(subject), std::move(constant)));
    }
    conditions.push_back(any.operands.size() == 1 ? std::move(any.operands[0]) : std::move(any));
  }
  const std::string missing = covers_rest ? "" : uncovered(tag_type(subject.type), covered);
  if (!missing.empty()) context.error(where, Diag::MatchNotExhaustive, missing);
  return conditions;
}

// What `check` gives, with the names that the arm binds.
Node check_arm(Context& context, const Expr& arm, const Node& subject, const std::function<Node()>& check) {
  const LocalScope names(*context.scope);
  std::vector<Node> bindings = bind_pattern(context, arm[0], subject);
  return value_after(std::move(bindings), check());
}

Node check_match(Context& context, const Expr& subject, const std::vector<const Expr*>& arms, Location where,
                 const std::function<std::vector<Node>(const Node& subject)>& results) {
  std::vector<Node> statements;
  const Node held = declare_temporary(context, check_value(context, subject), statements);
  const Type type = held.type;
  if (type != bool_type && !is_enum(type) && type != int_type && type != string_type) {
    Diagnostic& unsuited = context.error(subject.where, Diag::BadOperands, "match", fmt::format("`{}`", type->name));
    if (is_optional(type)) advise_on_optional(unsuited);
    throw Abandon();
  }
  std::vector<Node> conditions = check_patterns(context, held, arms, where);
  std::vector<Node> values = results(held);
  Node chain = make_node(Op::Match, values[0].type, where);
  for (std::size_t arm = 0; arm < values.size(); ++arm) {
    if (arm + 1 < values.size()) chain.operands.push_back(std::move(conditions[arm]));
    chain.operands.push_back(std::move(values[arm]));
  }
  return value_after(std::move(statements), std::move(chain));
}

}  // namespace

Node match_expression(Context& context, const Expr& expr, Type hint) {
  std::vector<const Expr*> arms;
  std::vector<const Expr*> results;
  for (std::size_t at = 1; at < expr.operands.size(); at += 2) {
    arms.push_back(&expr[at]);
    results.push_back(&expr[at + 1]);
  }
  return check_match(context, expr[0], arms, expr.where, [&](const Node& subject) {
    return unify(context, results, hint, [&](std::size_t arm, Type told) {
      return check_arm(context, *arms[arm], subject, [&] { return check_value(context, *results[arm], told); });
    });
  });
}

Node match_choice(Context& context, const Expr& expr, const std::function<Node(const Expr&)>& check) {
  std::vector<const Expr*> arms;
  for (std::size_t at = 1; at < expr.operands.size(); at += 2) arms.push_back(&expr[at]);
  Node choice = check_match(context, expr[0], arms, expr.where, [&](const Node& subject) {
    std::vector<Node> bodies;
    bodies.reserve(arms.size());
    for (std::size_t arm = 0; arm < arms.size(); ++arm)
      bodies.push_back(check_arm(context, *arms[arm], subject, [&] { return check(expr[2 * arm + 2]); }));
    return bodies;
  });
  require_constant(context, choice[0], "what chooses a component's model");
  return choice;
}

Node match_statement(Context& context, const Statement& written) {
  std::vector<const Expr*> arms;
  for (std::size_t arm = 1; arm < written.exprs.size(); ++arm) arms.push_back(&written.exprs[arm]);
  return check_match(context, written.exprs[0], arms, written.where, [&](const Node& subject) {
    std::vector<Node> bodies;
    bodies.reserve(arms.size());
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      bodies.push_back(
          check_arm(context, *arms[arm], subject, [&] { return check_block(context, written.body[arm]); }));
    }
    return bodies;
  });
}

void warn_of_drawing_patterns(Context& context) {
  for (const auto& [function, where] : context.calls_in_patterns) {
    if (context.program[function].has(Draws))
      context.diagnostics.report(where, Diag::PatternDraws, context.program[function].name);
  }
}

}  // namespace devsc::checking
