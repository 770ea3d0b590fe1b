// Statements.
#include <algorithm>

#include "compiler/check/checker.h"

namespace devsc {

using ast::Statement;

namespace {

bool is_literal(const Node& node, bool truth) { return node.op == Op::Literal && node.value.as_bool() == truth; }

bool breaks_out(const Node& node) {
  if (node.op == Op::While || node.op == Op::ForRange || node.op == Op::ForEach) return false;
  return node.op == Op::Break || std::ranges::any_of(node.operands, breaks_out);
}

bool can_fall_through(const Node& node) {
  switch (node.op) {
    case Op::Return: return false;
    case Op::Assert: return !is_literal(node[0], false);
    case Op::While: return !is_literal(node[0], true) || breaks_out(node[1]);
    case Op::Block: return std::ranges::all_of(node.operands, can_fall_through);
    case Op::If:
    case Op::Match:
      for (std::size_t arm = 1; arm < node.operands.size(); arm += 2) {
        if (can_fall_through(node[arm])) return true;
      }
      return can_fall_through(node.operands.back());
    default: return true;
  }
}

void mark_results(const ast::Expr& expr, std::set<const ast::Expr*>& results) {
  results.insert(&expr);
  if (expr.kind != ast::Expr::Conditional && expr.kind != ast::Expr::Match) return;
  for (std::size_t arm = 1; arm < expr.operands.size(); ++arm) mark_results(expr[arm], results);
}

}  // namespace

Node Checker::function_body(const Statement& written) {
  const std::size_t abandoned = abandoned_statements_;
  Node body = statement(written);
  const Function& function = scope_->body->function;
  if (function.result != nullptr && abandoned == abandoned_statements_ && can_fall_through(body)) {
    error(function.where, Diag::MissingReturn, function.name, function.result->name);
  }
  return body;
}

Node Checker::block(const Statement& written) {
  const LocalScope names(*scope_);
  Node built = make(Op::Block, nullptr, written.where);
  for (const Statement& inner : written.body) {
    if (attempt([&] { built.operands.push_back(statement(inner)); })) continue;
    ++abandoned_statements_;
    if (inner.kind == Statement::Let || inner.kind == Statement::Var) scope_->bind(inner.name.text, {Binding::Failed});
  }
  return built;
}

Node Checker::statement(const Statement& written) {
  const Location where = written.where;
  switch (written.kind) {
    case Statement::Block: return block(written);
    case Statement::Let:
    case Statement::Var: return variable(written);
    case Statement::Assign: return assignment(written);
    case Statement::Evaluate:
      if (written.exprs[0].kind != Expr::Call) fail(written.exprs[0].where, Diag::UnusedValue);
      return expression(written.exprs[0], nullptr);
    case Statement::If:
      return branches(written.exprs, written.body.size(), where,
                      [&](std::size_t arm) { return block(written.body[arm]); });
    case Statement::While: {
      Node condition = expect(written.exprs[0], bool_type);
      const Override inside(scope_->loop_depth, scope_->loop_depth + 1);
      return make(Op::While, nullptr, where, std::move(condition), block(written.body[0]));
    }
    case Statement::For: return loop(written.name, written.exprs[0], [&] { return block(written.body[0]); });
    case Statement::Match: {
      std::vector<const Expr*> arms;
      for (std::size_t arm = 1; arm < written.exprs.size(); ++arm) arms.push_back(&written.exprs[arm]);
      return match(written.exprs[0], arms, where, [&] {
        std::vector<Node> bodies;
        bodies.reserve(arms.size());
        for (const Statement& body : written.body) bodies.push_back(block(body));
        return bodies;
      });
    }
    case Statement::Break:
    case Statement::Continue:
      if (scope_->loop_depth == 0) fail(where, Diag::Misplaced, "`break` and `continue` stand only inside a loop");
      return make(written.kind == Statement::Break ? Op::Break : Op::Continue, nullptr, where);
    case Statement::Return: return return_statement(written);
    case Statement::Emit: return emit(written);
    case Statement::Assert: {
      Node assertion = make(Op::Assert, nullptr, where, expect(written.exprs[0], bool_type));
      if (written.exprs.size() > 1) assertion.operands.push_back(expect(written.exprs[1], string_type));
      return assertion;
    }
    case Statement::Keep: return make(Op::Keep, nullptr, where);
    case Statement::Restart: return make(Op::Restart, nullptr, where);
    default: return make(Op::Stop, nullptr, where);
  }
}

Node Checker::variable(const Statement& written) {
  const Type type = written.type ? resolve(*written.type) : nullptr;
  if (written.exprs.empty() && type == nullptr)
    fail(written.name.where, Diag::CannotInfer, fmt::format("the type of `{}`", written.name.text));
  Node initial = written.exprs.empty() ? make(Op::Zero, type, written.name.where)
                 : type == nullptr     ? value(written.exprs[0])
                                       : expect(written.exprs[0], type);
  const Node local = declare_local(written.name, initial.type, written.kind == Statement::Var);
  return indexed(Op::Declare, nullptr, written.where, local.index, std::move(initial));
}

// Whether the target can be changed is checked with the effects, as for a method that changes its struct.
Node Checker::assignment(const Statement& written) {
  Node target = value(written.exprs[0]);
  const Type type = target.type;
  if (written.name.text == "=")
    return make(Op::Assign, nullptr, written.where, std::move(target), expect(written.exprs[1], type));
  const std::string spelling = written.name.text.substr(0, 1);
  if (type == string_type && spelling == "+") {
    return make(Op::Update, nullptr, written.where, std::move(target), expect(written.exprs[1], type));
  }
  std::vector<Node> operands{make(Op::Zero, type, target.where), value(written.exprs[1])};
  const PrimitiveInfo& chosen = overload(spelling, operands, type, written.where);
  if (chosen.result() != type) fail_mismatch(primitive(chosen.id, written.where), type);
  return indexed(Op::Update, nullptr, written.where, chosen.id, std::move(target), std::move(operands[1]));
}

Node Checker::branches(const std::vector<Expr>& conditions, std::size_t count, Location where,
                       const std::function<Node(std::size_t)>& branch) {
  Node chain = make(conditions.size() == 1 ? Op::If : Op::Match, nullptr, where);
  for (std::size_t arm = 0; arm < conditions.size(); ++arm) {
    // The branches are worth checking even if a condition is wrong.
    Node condition = whole(bool_type, where, 1);
    attempt([&] {
      condition = scope_->structural ? constant_expression(conditions[arm], bool_type, "a structural `if`")
                                     : expect(conditions[arm], bool_type);
    });
    chain.operands.push_back(std::move(condition));
    chain.operands.push_back(branch(arm));
  }
  chain.operands.push_back(count > conditions.size() ? branch(conditions.size()) : Node());
  return chain;
}

Node Checker::loop(const ast::Name& variable, const Expr& source, const std::function<Node()>& body) {
  const LocalScope names(*scope_);
  const Location where = source.where;
  Node built = make(Op::ForRange, nullptr, where);
  if (source.kind == Expr::Range) {
    built.operands.push_back(expect(source[0], int_type));
    built.operands.push_back(expect(source[1], int_type));
    built.index = declare_local(variable, int_type).index;
  } else if (std::optional<ComponentPath> array = component_path(source)) {
    if (!array->array) fail(where, Diag::Misplaced, "this is one component, not an array of them");
    require_children(where);
    ModelInstance& element = child_model(*array->model, *array->array);
    built.operands = {whole(int_type, where, 0), component_count(*array, where)};
    const Node position = new_local(variable.text, int_type, where);
    built.index = position.index;
    Node child = indexed(Op::ChildAt, int_type, where, *array->array, std::move(array->node), position);
    child.model = array->model->id;
    refuse_hiding(variable);
    scope_->bind(variable.text, {Binding::Component, std::move(child), &element});
  } else {
    refuse_port_array(source);
    Node list = value(source);
    const Type type = list.type;
    if (type->element == nullptr) {
      error(where, Diag::BadOperands, "for", fmt::format("`{}`", type->name))
          .help("it goes over a list, a map, or a range such as `0..n`");
      throw Abandon();
    }
    built.op = Op::ForEach;
    built.operands.push_back(type->key == nullptr ? std::move(list)
                                                  : make(Op::Keys, list_of(type->key, where), where, std::move(list)));
    built.index = declare_local(variable, built[0].type->element).index;
  }
  if (scope_->structural) require_constant(built, "what a structural `for` goes over");
  const Override inside(scope_->loop_depth, scope_->loop_depth + 1);
  built.operands.push_back(body());
  return built;
}

Node Checker::return_statement(const Statement& written) {
  const Function& function = scope_->body->function;
  if (written.exprs.empty()) {
    if (function.result != nullptr) fail(written.where, Diag::MissingReturn, function.name, function.result->name);
    return make(Op::Return, nullptr, written.where);
  }
  if (function.result == nullptr) {
    fail(written.exprs[0].where, Diag::Misplaced,
         fmt::format("`{}` has no result; a function declares one with `->`", function.name));
  }
  if (scope_->is_lifetime) mark_results(written.exprs[0], scope_->lifetime_results);
  return make(Op::Return, nullptr, written.where, expect(written.exprs[0], function.result));
}

Node Checker::emit(const Statement& written) {
  if (scope_->model == nullptr) fail(written.where, Diag::Misplaced, "`emit` stands only inside an atomic model");
  const std::uint32_t index =
      find_port(*scope_->model, written.name, true, "an input; only an output can be emitted on");
  const Port& port = scope_->model->ir.outputs[index];
  Node node = indexed(Op::Emit, nullptr, written.name.where, index);
  if (port.length_field.has_value() != written.index.has_value()) {
    fail_index_count(node.where, port.name, port.length_field ? 1 : 0, written.index ? 1 : 0);
  }
  if (written.index) node.operands.push_back(expect(*written.index, int_type));
  if (port.type == nullptr && !written.exprs.empty()) fail(written.exprs[0].where, Diag::SignalValue, port.name);
  if (port.type != nullptr && written.exprs.empty()) fail(node.where, Diag::MissingValue, port.name, port.type->name);
  if (port.type != nullptr) node.operands.push_back(expect(written.exprs[0], port.type));
  return node;
}

}  // namespace devsc
