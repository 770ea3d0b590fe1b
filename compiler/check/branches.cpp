#include "compiler/check/branches.h"

#include "compiler/check/context.h"
#include "compiler/check/conversions.h"
#include "compiler/check/statements.h"
#include "compiler/check/structure.h"

namespace devsc::checking {

Node check_if(Context& context, const Statement& written) {
  return check_branches(context, written.exprs, written.body.size(), written.where,
                        [&](std::size_t arm) { return check_block(context, written.body[arm]); });
}

Node check_while(Context& context, const Statement& written) {
  Node condition = expect(context, written.exprs[0], bool_type);
  const Override inside(context.scope->loop_depth, context.scope->loop_depth + 1);
  return make_node(Op::While, nullptr, written.where, std::move(condition), check_block(context, written.body[0]));
}

Node check_branches(Context& context, const std::vector<Expr>& conditions, std::size_t count, Location where,
                    const std::function<Node(std::size_t)>& branch) {
  Node chain = make_node(conditions.size() == 1 ? Op::If : Op::Match, nullptr, where);
  for (std::size_t arm = 0; arm < conditions.size(); ++arm) {
    // The branches are worth checking even if a condition is wrong.
    Node condition = int_literal(bool_type, where, 1);
    attempt([&] {
      condition = context.scope->is_structural()
                      ? constant_expression(context, conditions[arm], bool_type, "a structural `if`")
                      : expect(context, conditions[arm], bool_type);
    });
    chain.operands.push_back(std::move(condition));
    chain.operands.push_back(branch(arm));
  }
  chain.operands.push_back(count > conditions.size() ? branch(conditions.size()) : Node());
  return chain;
}

}  // namespace devsc::checking
