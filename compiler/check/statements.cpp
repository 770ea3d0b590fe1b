#include "compiler/check/statements.h"

#include <algorithm>

#include "compiler/check/assignments.h"
#include "compiler/check/branches.h"
#include "compiler/check/component_access.h"
#include "compiler/check/context.h"
#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/match.h"
#include "compiler/check/models.h"
#include "compiler/check/names.h"
#include "compiler/check/processes.h"
#include "compiler/check/types.h"
#include "compiler/support/diagnostics/models.h"
#include "compiler/support/diagnostics/processes.h"
#include "compiler/support/diagnostics/statements.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {
namespace {

bool is_literal(const Node& node, bool truth) { return node.op == Op::Literal && node.value.as_bool() == truth; }

bool breaks_out(const Node& node) {
  if (has_trait(node.op, trait::Loop)) return false;
  return node.op == Op::Break || std::ranges::any_of(node.operands, breaks_out);
}

bool can_fall_through(const Node& node) {
  if (node.op == Op::Assert) return !is_literal(node[0], false);
  if (node.op == Op::While) return !is_literal(node[0], true) || breaks_out(node[1]);
  if (node.op == Op::Block) return std::ranges::all_of(node.operands, can_fall_through);
  if (node.op == Op::Try) return std::ranges::any_of(node.operands, can_fall_through);
  if (node.op == Op::After || node.op == Op::When) return can_fall_through(node[1]);
  if (node.op != Op::If && node.op != Op::Match) return node.op != Op::Return && node.op != Op::Fail;
  for (std::size_t arm = 1; arm < node.operands.size(); arm += 2) {
    if (can_fall_through(node[arm])) return true;
  }
  return can_fall_through(node.operands.back());
}

Node return_statement(Context& context, const Statement& written) {
  if (context.scope->in_defer) context.fail(written.where, Diag::JumpOutOfDefer, "return");
  const Function& function = context.scope->body->function;
  if (written.exprs.empty()) {
    if (function.result != nullptr)
      context.fail(written.where, Diag::MissingReturn, function.name, function.result->name);
    return make_node(Op::Return, nullptr, written.where);
  }
  if (function.result == nullptr) {
    context.fail(written.exprs[0].where, Diag::NoResult, function.name);
  }
  if (context.scope->role == Role::Lifetime) allow_windows(context, written.exprs[0]);
  return make_node(Op::Return, nullptr, written.where, expect(context, written.exprs[0], function.result));
}

Node check_emit(Context& context, const Statement& written) {
  if (context.scope->model == nullptr) context.fail(written.where, Diag::EmitOutsideModel);
  const std::uint32_t index =
      find_port(context, *context.scope->model, written.name, true, "an input; only an output can be emitted on");
  const Port& port = context.scope->model->ir.outputs[index];
  Node node = indexed(Op::Emit, nullptr, written.name.where, index);
  if (port.length_field.has_value() != written.index.has_value()) {
    fail_index_count(context, node.where, port.name, port.length_field ? 1 : 0, written.index ? 1 : 0);
  }
  if (written.index) node.operands.push_back(expect(context, *written.index, int_type));
  if (port.type == nullptr && !written.exprs.empty())
    context.fail(written.exprs[0].where, Diag::SignalValue, port.name);
  if (port.type != nullptr && written.exprs.empty())
    context.fail(node.where, Diag::MissingValue, port.name, port.type->name);
  if (port.type != nullptr) node.operands.push_back(expect(context, written.exprs[0], port.type));
  return node;
}

}  // namespace

void allow_windows(Context& context, const Expr& time) {
  context.scope->lifetime_results.insert(&time);
  if (time.kind != Expr::Conditional && time.kind != Expr::Match) return;
  for (std::size_t arm = 1; arm < time.operands.size(); ++arm) allow_windows(context, time[arm]);
}

Node function_body(Context& context, const Statement& written) {
  const std::size_t abandoned = context.abandoned_statements;
  Node body = check_statement(context, written);
  const Function& function = context.scope->body->function;
  if (function.result != nullptr && abandoned == context.abandoned_statements && can_fall_through(body)) {
    context.error(function.where, Diag::MissingReturn, function.name, function.result->name);
  }
  return body;
}

Node check_block(Context& context, const Statement& written) {
  const LocalScope names(*context.scope);
  Node built = make_node(Op::Block, nullptr, written.where);
  for (const Statement& inner : written.body) {
    if (attempt([&] { built.operands.push_back(check_statement(context, inner)); })) continue;
    ++context.abandoned_statements;
    if (inner.kind == Statement::Let || inner.kind == Statement::Var)
      context.scope->bind(inner.name.text, {Binding::Failed});
  }
  return built;
}

Node check_statement(Context& context, const Statement& written) {
  const Location where = written.where;
  switch (written.kind) {
    case Statement::Block: return check_block(context, written);
    case Statement::Let:
    case Statement::Var: return check_variable(context, written);
    case Statement::Assign: return check_assignment(context, written);
    case Statement::Evaluate:
      if (written.exprs[0].kind != Expr::Call && written.exprs[0].kind != Expr::Start)
        context.fail(written.exprs[0].where, Diag::UnusedValue);
      return check_expression(context, written.exprs[0], nullptr);
    case Statement::If: return check_if(context, written);
    case Statement::While: return check_while(context, written);
    case Statement::For:
      return check_loop(context, written.name, written.exprs[0], [&] { return check_block(context, written.body[0]); });
    case Statement::Match: return match_statement(context, written);
    case Statement::Break:
    case Statement::Continue:
      if (context.scope->loop_depth == 0 && context.scope->in_defer)
        context.fail(where, Diag::JumpOutOfDefer, written.kind == Statement::Break ? "break" : "continue");
      if (context.scope->loop_depth == 0) context.fail(where, Diag::JumpOutsideLoop);
      return make_node(written.kind == Statement::Break ? Op::Break : Op::Continue, nullptr, where);
    case Statement::Return: return return_statement(context, written);
    case Statement::Emit: return check_emit(context, written);
    case Statement::Assert: {
      Node assertion = make_node(Op::Assert, nullptr, where, expect(context, written.exprs[0], bool_type));
      if (written.exprs.size() > 1) assertion.operands.push_back(expect(context, written.exprs[1], string_type));
      return assertion;
    }
    case Statement::Keep: return make_node(Op::Keep, nullptr, where);
    case Statement::Restart: return make_node(Op::Restart, nullptr, where);
    case Statement::Stop: return make_node(Op::Stop, nullptr, where);
    case Statement::Wait: return check_wait(context, written);
    case Statement::WaitUntil: return check_wait_until(context, written);
    case Statement::Try: return check_try(context, written);
    case Statement::Defer: return check_defer(context, written);
    case Statement::After:
    case Statement::When: break;  // parts of a Try
  }
  __builtin_unreachable();
}

Node check_loop(Context& context, const ast::Name& variable, const Expr& source, const std::function<Node()>& body) {
  const LocalScope names(*context.scope);
  const Location where = source.where;
  Node built = make_node(Op::ForRange, nullptr, where);
  if (source.kind == Expr::Range) {
    built.operands.push_back(expect(context, source[0], int_type));
    built.operands.push_back(expect(context, source[1], int_type));
    built.index = declare_local(context, variable, int_type).index;
  } else if (std::optional<ComponentPath> array = component_path(context, source)) {
    if (!array->array) context.fail(where, Diag::LoopOverComponent);
    require_children(context, where);
    built.operands = {int_literal(int_type, where, 0), component_count(context, *array, where)};
    const Node position = new_local(context, variable.text, int_type, where);
    built.index = position.index;
    ComponentPath element = element_at(context, *array, position, where);
    refuse_hiding(context, variable);
    context.scope->bind(variable.text, {Binding::Component, std::move(element.node), std::move(element.models)});
  } else {
    refuse_port_array(context, source);
    Node list = check_value(context, source);
    const Type type = list.type;
    if (type->element == nullptr) {
      context.error(where, Diag::BadOperands, "for", fmt::format("`{}`", type->name))
          .help("it goes over a list, a map, or a range such as `0..n`");
      throw Abandon();
    }
    built.op = Op::ForEach;
    built.operands.push_back(type->key == nullptr
                                 ? std::move(list)
                                 : make_node(Op::Keys, list_of(context, type->key, where), where, std::move(list)));
    built.index = declare_local(context, variable, built[0].type->element).index;
  }
  if (context.scope->is_structural()) require_constant(context, built, "what a structural `for` goes over");
  const Override inside(context.scope->loop_depth, context.scope->loop_depth + 1);
  built.operands.push_back(body());
  return built;
}

}  // namespace devsc::checking
