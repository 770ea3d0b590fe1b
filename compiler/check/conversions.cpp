#include "compiler/check/conversions.h"

#include <algorithm>
#include <limits>

#include "compiler/check/expressions.h"
#include "compiler/check/suggest.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {
namespace {

bool is_zero(const Node& node) { return node.op == Op::Literal && node.type == int_type && node.value.as_int() == 0; }

bool is_inf(const Node& node) {
  if (node.op == Op::Primitive && static_cast<Primitive>(node.index) == Primitive::NegateTime) return is_inf(node[0]);
  return node.op == Op::Literal && node.type == time_type && node.value.as_int() == time_inf;
}

// Calls visit(part, wanted) for the parts that give a literal or a branching expression its type, if `node` can become
// `type` by converting those. Returns whether it can.
template <class Tree, class Visit>
bool for_each_part(Tree& node, Type type, const Visit& visit) {
  auto& parts = node.operands;
  const bool same_kind = node.type->kind == type->kind;
  if (node.op == Op::Block) {
    visit(parts.back(), type);
    return true;
  }
  if (node.op == Op::If || node.op == Op::Match) {
    for (std::size_t arm = 1; arm < parts.size(); arm += 2) visit(parts[arm], type);
    visit(parts.back(), type);
    return true;
  }
  if (!same_kind || (node.op != Op::Fill && node.op != Op::MakeList && node.op != Op::MakeMap)) return false;
  for (std::size_t part = 0; part < (node.op == Op::Fill ? 1 : parts.size()); ++part) {
    visit(parts[part], node.op == Op::MakeMap && part % 2 == 0 ? type->key : type->element);
  }
  return true;
}

}  // namespace

// Whether it is made of nothing but `0` and `inf`, which take their type from their surroundings.
bool is_open(const Node& node) {
  if (is_zero(node) || is_inf(node)) return true;
  bool open = true;
  return for_each_part(node, node.type, [&](const Node& part, Type) { open = open && is_open(part); }) && open;
}

bool needs_hint(const Expr& expr) {
  switch (expr.kind) {
    case Expr::Dot:
    case Expr::Lambda: return true;
    case Expr::List: return std::ranges::all_of(expr.operands, needs_hint);
    case Expr::Map: return expr.operands.empty() || needs_hint(expr[0]) || needs_hint(expr[1]);
    case Expr::Fill:
    case Expr::Comprehension: return needs_hint(expr[0]);
    case Expr::Conditional: return needs_hint(expr[1]) && needs_hint(expr[2]);
    case Expr::Match:
      for (std::size_t result = 2; result < expr.operands.size(); result += 2) {
        if (!needs_hint(expr[result])) return false;
      }
      return true;
    case Expr::Number:
    case Expr::String:
    case Expr::Keyword:
    case Expr::Name:
    case Expr::Member:
    case Expr::Call:
    case Expr::Index:
    case Expr::Operator:
    case Expr::Slice:
    case Expr::Start:
    case Expr::Bind:
    case Expr::Range:
    case Expr::Patterns: break;
  }
  return false;
}

bool converts(const Node& node, Type type) {
  if (node.type == type) return true;
  if (type == real_type && (node.type == int_type || is_inf(node))) return true;
  if (type == time_type && is_zero(node)) return true;
  bool all = true;
  return for_each_part(node, type, [&](const Node& part, Type wanted) { all = all && converts(part, wanted); }) && all;
}

Node convert(Context& context, Node node, Type type) {
  if (node.type == type) return node;
  if (!converts(node, type)) fail_mismatch(context, node, type);
  const Location where = node.where;
  if (node.op == Op::Literal) {
    if (type == time_type) return int_literal(type, where, 0);
    const double real =
        is_inf(node) ? std::numeric_limits<double>::infinity() : static_cast<double>(node.value.as_int());
    return literal(type, where, Value::of_real(real));
  }
  if (is_inf(node)) return primitive(Primitive::NegateReal, where, convert(context, std::move(node.operands[0]), type));
  if (type == real_type && node.type == int_type) return primitive(Primitive::IntToReal, where, std::move(node));
  for_each_part(node, type, [&](Node& part, Type wanted) { part = convert(context, std::move(part), wanted); });
  node.type = type;
  return node;
}

void fail_mismatch(Context& context, const Node& node, Type type) {
  Diagnostic& mismatch = context.error(node.where, Diag::TypeMismatch, type->name, node.type->name);
  const std::string_view text = context.program.sources->text(node.where);
  const bool is_number = node.type == int_type || node.type == real_type;
  const bool is_quotient = node.op == Op::Primitive && static_cast<Primitive>(node.index) == Primitive::DivideReal;
  if (type == time_type && is_number) {
    mismatch.help(node.op == Op::Literal ? advice_on_unit(text) : "multiply it by a time, as in `n * 1s`");
  } else if (type == int_type && node.type == real_type) {
    mismatch.help(is_quotient ? "`/` always gives a `real`; `div(a, b)` divides whole numbers"
                              : "`int`, `round`, `floor` or `ceil` makes an `int` of it");
  } else if (node.type == time_type && (type == real_type || type == int_type)) {
    mismatch.help("`seconds(t)` gives a `real`, and `ticks(t)` an `int`");
  } else if (type == bool_type && is_number) {
    mismatch.help("compare it, as in `n != 0`");
  } else if (type == string_type) {
    mismatch.help("`str(x)` writes any value as a string");
  } else if (is(type, Kind::List) && is(node.type, Kind::List) && node.type->element == int_type &&
             type->element == real_type) {
    mismatch.help("only a literal converts; copy the list with a comprehension, `[x for x in xs]`");
  } else if (std::string_view(type->name) == node.type->name) {
    mismatch.help("these are two different types with one name");
  }
  throw Abandon();
}

Node expect(Context& context, const Expr& expr, Type type) {
  return convert(context, check_value(context, expr, type), type);
}

std::vector<Node> unify(Context& context, const std::vector<const Expr*>& exprs, Type hint) {
  std::vector<Node> nodes(exprs.size());
  std::vector<Type> candidates;
  if (hint != nullptr) candidates.push_back(hint);
  Type first = nullptr;
  for (const bool hinted : {false, true}) {
    for (std::size_t at = 0; at < exprs.size(); ++at) {
      if (needs_hint(*exprs[at]) != hinted) continue;
      const bool follows_first = first != nullptr && (hint == nullptr || (hinted && first->kind != hint->kind));
      nodes[at] = check_value(context, *exprs[at], follows_first ? first : hint);
      if (first == nullptr) first = nodes[at].type;
      if (std::ranges::count(candidates, nodes[at].type) == 0 && candidates.size() < 8)
        candidates.push_back(nodes[at].type);
    }
  }
  const auto suits_all = [&](Type type) {
    return std::ranges::all_of(nodes, [&](const Node& node) { return converts(node, type); });
  };
  const auto suiting = std::ranges::find_if(candidates, suits_all);
  const Type common = suiting != candidates.end() ? *suiting : candidates.front();
  for (Node& node : nodes) node = convert(context, std::move(node), common);
  return nodes;
}

void require_constant(Context& context, const Node& node, const std::string& what) {
  walk(node, [&](const Node& part) {
    const Field* field = part.op == Op::Field && context.scope->model != nullptr
                             ? &context.scope->model->ir.fields[part.index]
                             : nullptr;
    if (field != nullptr && !field->is_const) {
      Diagnostic& varying = context.error(part.where, Diag::NotConstant, what, field->name);
      if (field->kind != FieldKind::State) varying.note(field->where, "declare it `const`");
      throw Abandon();
    }
    if (part.op == Op::Local && context.scope->body->varying.contains(part.index)) {
      context.error(part.where, Diag::NotConstant, what, context.scope->body->varying[part.index])
          .help("declare that parameter `const`");
      throw Abandon();
    }
    if (part.op == Op::Call && context.program.functions[part.index].owner) {
      context.error(part.where, Diag::NotConstant, what, context.program.functions[part.index].name)
          .help("a function inside a model sees its state; move it to the top level");
      throw Abandon();
    }
  });
}

}  // namespace devsc::checking
