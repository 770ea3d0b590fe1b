#include "compiler/check/branches.h"

#include "compiler/check/context.h"
#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/names.h"
#include "compiler/check/patterns.h"
#include "compiler/check/statements.h"
#include "compiler/check/structure.h"

namespace devsc::checking {

namespace {

// `let pattern = value` as a condition.
struct Guard {
  Node subject;  // the local that holds the value; without a type after an error
  Node value;
  Node test;
};

Guard check_guard(Context& context, const Expr& bind, bool assignable) {
  Guard guard{{}, {}, int_literal(bool_type, bind.where, 1)};
  attempt([&] {
    guard.value = check_value(context, bind[1]);
    const Node subject = new_local(context, "", guard.value.type, bind[1].where, assignable);
    guard.test = pattern_test(context, bind[0], subject);
    guard.subject = subject;
  });
  return guard;
}

Node declare_subject(const Guard& guard, Node value) {
  if (guard.subject.type == nullptr) return {};
  return indexed(Op::Declare, nullptr, guard.subject.where, guard.subject.index, std::move(value));
}

Node guarded_block(Context& context, const Expr& pattern, const Guard& guard, const Statement& body) {
  const LocalScope names(*context.scope);
  Node block = make_node(Op::Block, nullptr, body.where);
  if (guard.subject.type == nullptr) {
    bind_as_failed(context, pattern);
  } else {
    block.operands = bind_pattern(context, pattern, guard.subject);
  }
  block.operands.push_back(check_block(context, body));
  return block;
}

Node check_condition(Context& context, const Expr& written) {
  // The branches are worth checking even if a condition is wrong.
  Node condition = int_literal(bool_type, written.where, 1);
  attempt([&] {
    condition = context.scope->is_structural() ? constant_expression(context, written, bool_type, "a structural `if`")
                                               : expect(context, written, bool_type);
  });
  return condition;
}

}  // namespace

// The chain stays flat however long it is, so the value of a later `if let` is assigned within its condition.
Node check_if(Context& context, const Statement& written) {
  const std::vector<Expr>& conditions = written.exprs;
  Node block = make_node(Op::Block, nullptr, written.where);
  Node chain = make_node(conditions.size() == 1 ? Op::If : Op::Match, nullptr, written.where);
  for (std::size_t arm = 0; arm < conditions.size(); ++arm) {
    if (conditions[arm].kind != Expr::Bind) {
      chain.operands.push_back(check_condition(context, conditions[arm]));
      chain.operands.push_back(check_block(context, written.body[arm]));
      continue;
    }
    Guard guard = check_guard(context, conditions[arm], arm > 0);
    const Location where = conditions[arm].where;
    std::vector<Node> before_test;
    if (arm == 0 || guard.subject.type == nullptr) {
      block.operands.push_back(declare_subject(guard, std::move(guard.value)));
    } else {
      block.operands.push_back(declare_subject(guard, make_node(Op::Zero, guard.subject.type, where)));
      before_test.push_back(make_node(Op::Assign, nullptr, where, guard.subject, std::move(guard.value)));
    }
    chain.operands.push_back(value_after(std::move(before_test), guard.test));
    chain.operands.push_back(guarded_block(context, conditions[arm][0], guard, written.body[arm]));
  }
  chain.operands.push_back(written.body.size() > conditions.size() ? check_block(context, written.body.back())
                                                                   : Node());
  if (block.operands.empty()) return chain;
  block.operands.push_back(std::move(chain));
  return block;
}

Node check_while(Context& context, const Statement& written) {
  const Expr& condition = written.exprs[0];
  const Location where = written.where;
  if (condition.kind != Expr::Bind) {
    Node test = expect(context, condition, bool_type);
    const Override inside(context.scope->loop_depth, context.scope->loop_depth + 1);
    return make_node(Op::While, nullptr, where, std::move(test), check_block(context, written.body[0]));
  }
  Guard guard = check_guard(context, condition, false);
  const Override inside(context.scope->loop_depth, context.scope->loop_depth + 1);
  Node round =
      make_node(Op::If, nullptr, where, guard.test, guarded_block(context, condition[0], guard, written.body[0]),
                make_node(Op::Break, nullptr, where));
  return make_node(
      Op::While, nullptr, where, int_literal(bool_type, where, 1),
      make_node(Op::Block, nullptr, where, declare_subject(guard, std::move(guard.value)), std::move(round)));
}

Node check_branches(Context& context, const std::vector<Expr>& conditions, std::size_t count, Location where,
                    const std::function<Node(std::size_t)>& branch) {
  Node chain = make_node(conditions.size() == 1 ? Op::If : Op::Match, nullptr, where);
  for (std::size_t arm = 0; arm < conditions.size(); ++arm) {
    chain.operands.push_back(check_condition(context, conditions[arm]));
    chain.operands.push_back(branch(arm));
  }
  chain.operands.push_back(count > conditions.size() ? branch(conditions.size()) : Node());
  return chain;
}

}  // namespace devsc::checking
