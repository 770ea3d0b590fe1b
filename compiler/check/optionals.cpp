#include "compiler/check/optionals.h"

#include "compiler/check/builtins.h"
#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/names.h"
#include "compiler/check/types.h"
#include "compiler/support/diagnostics/names.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {
namespace {

bool calls_generic(Context& context, const Expr& expr) {
  if (expr.kind != Expr::Call) return false;
  const Module* module = expr[0].kind == Expr::Member ? alias_of(context, expr[0][0]) : nullptr;
  if (expr[0].kind != Expr::Name && module == nullptr) return false;
  const Global global = find_global(context, name_of(expr[0]), {Declaration::Function, Declaration::Struct}, module);
  return global.declaration != nullptr && !global.declaration->type_parameters.empty();
}

// Of the sides of a `??`, that which has a type of its own is checked first, and tells the other.
bool right_side_leads(Context& context, const Expr& left, const Expr& right) {
  if (needs_hint(context, left)) return true;
  const bool takes_hint = left.kind == Expr::Call || left.kind == Expr::Operator;
  return takes_hint && !needs_hint(context, right) && !calls_generic(context, right);
}

}  // namespace

Node has_value(Node optional) {
  const Location where = optional.where;
  return indexed(Op::Member, bool_type, where, 0, std::move(optional));
}

Node held_value(Node optional) {
  const Location where = optional.where;
  const Type held = held_by(optional.type);
  return indexed(Op::Member, held, where, 1, std::move(optional));
}

Node some_value(Type optional, Node value) {
  const Location where = value.where;
  return make_node(Op::MakeStruct, optional, where, int_literal(bool_type, where, 1), std::move(value));
}

Type as_optional(Context& context, Type type, Location where) {
  return is_optional(type) ? type : optional_of(context, type, where);
}

Node check_none(Context& context, Location where, Type hint) {
  if (hint == nullptr) context.fail(where, Diag::CannotInfer, "which optional type this `none` has");
  return make_node(Op::Zero, as_optional(context, hint, where), where);
}

Node check_fallback(Context& context, const Expr& expr, Type hint) {
  std::optional<Node> right;
  Type expected = hint;
  if (right_side_leads(context, expr[0], expr[1])) {
    right = check_value(context, expr[1], hint);
    if (hint == nullptr || !converts(*right, hint)) expected = right->type;
  }
  Node left = check_value(context, expr[0], expected == nullptr ? nullptr : as_optional(context, expected, expr.where));
  if (!is_optional(left.type)) context.fail(expr[0].where, Diag::NeverNone, left.type->name);
  if (!right) right = check_value(context, expr[1], held_by(left.type));

  std::vector<Node> statements;
  const Node tested = declare_temporary(context, std::move(left), statements);
  std::vector<Node> arms{held_value(tested)};
  arms.push_back(std::move(*right));
  const Type type = convert_to_common(context, arms, types_of(arms));
  return value_after(std::move(statements),
                     make_node(Op::If, type, expr.where, has_value(tested), std::move(arms[0]), std::move(arms[1])));
}

Node optional_method(Context& context, Node optional, const Expr& call) {
  const ast::Name& name = call[0].names[0];
  const Location where = call.where;
  if (name.text != "value") {
    advise_on_optional(context.error(name.where, Diag::NoSuchMember, optional.type->name, "method", name.text));
    throw Abandon();
  }
  require_arguments(context, call, name.text, 0);
  std::vector<Node> statements;
  const Node tested = declare_temporary(context, std::move(optional), statements);
  Node failure = make_node(Op::Fail, nullptr, where, string_literal(where, "`value()` of `none`"));
  statements.push_back(make_node(Op::If, nullptr, where, has_value(tested), Node(), std::move(failure)));
  Node value = held_value(tested);
  value.where = where;
  return value_after(std::move(statements), std::move(value));
}

void advise_on_optional(Diagnostic& diagnostic) {
  diagnostic.help("an optional may be `none`; take its value with `if let v = x { }`, `x ?? fallback` or `x.value()`");
}

}  // namespace devsc::checking
