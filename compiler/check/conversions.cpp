#include "compiler/check/conversions.h"

#include <algorithm>
#include <limits>

#include "compiler/check/enums.h"
#include "compiler/check/expressions.h"
#include "compiler/check/lambdas.h"
#include "compiler/check/names.h"
#include "compiler/check/optionals.h"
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
  if (node.op == Op::MakeStruct && is_optional(node.type) && is_optional(type)) {
    visit(parts[1], held_by(type));
    return true;
  }
  if (!same_kind || (node.op != Op::Fill && node.op != Op::MakeList && node.op != Op::MakeMap)) return false;
  for (std::size_t part = 0; part < (node.op == Op::Fill ? 1 : parts.size()); ++part) {
    visit(parts[part], node.op == Op::MakeMap && part % 2 == 0 ? type->key : type->element);
  }
  return true;
}

bool is_builtin_value(Context& context, const ast::Name& name) {
  return !names_value(context, name.text) && find_global(context, name, {Declaration::Const}).declaration == nullptr;
}

}  // namespace

// Whether it is made of nothing but `0` and `inf`, which take their type from their surroundings.
bool is_open(const Node& node) {
  if (is_zero(node) || is_inf(node)) return true;
  bool open = true;
  return for_each_part(node, node.type, [&](const Node& part, Type) { open = open && is_open(part); }) && open;
}

bool needs_hint(Context& context, const Expr& expr) {
  const auto needs = [&](const Expr& part) { return needs_hint(context, part); };
  switch (expr.kind) {
    case Expr::Dot:
    case Expr::Lambda: return true;
    case Expr::Name: return expr.text == "none" && is_builtin_value(context, name_of(expr));
    case Expr::Call:
      return expr[0].kind == Expr::Dot ||
             (expr[0].kind == Expr::Name && expr[0].text == "parse" && !names_function(context, name_of(expr[0])));
    case Expr::Operator: return expr.text == "??" && needs(expr[1]) && needs(expr[0]);
    case Expr::List: return std::ranges::all_of(expr.operands, needs);
    case Expr::Map: return expr.operands.empty() || needs(expr[0]) || needs(expr[1]);
    case Expr::Fill:
    case Expr::Comprehension: return needs(expr[0]);
    case Expr::Conditional: return needs(expr[1]) && needs(expr[2]);
    case Expr::Match:
      for (std::size_t result = 2; result < expr.operands.size(); result += 2) {
        if (!needs(expr[result])) return false;
      }
      return true;
    case Expr::Number:
    case Expr::String:
    case Expr::Keyword:
    case Expr::Member:
    case Expr::Index:
    case Expr::Slice:
    case Expr::Start:
    case Expr::Generic:
    case Expr::Bind:
    case Expr::Range:
    case Expr::Patterns: break;
  }
  return false;
}

bool converts(const Node& node, Type type) {
  if (node.type == type) return true;
  if (is_optional(type) && !is_optional(node.type)) return converts(node, held_by(type));
  if (is_none(node)) return is_optional(type);
  if (type == real_type && (node.type == int_type || is_inf(node))) return true;
  if (type == time_type && is_zero(node)) return true;
  bool all = true;
  return for_each_part(node, type, [&](const Node& part, Type wanted) { all = all && converts(part, wanted); }) && all;
}

Node convert(Context& context, Node node, Type type) {
  if (node.type == type) return node;
  if (!converts(node, type)) fail_mismatch(context, node, type);
  const Location where = node.where;
  if (is_none(node)) return make_node(Op::Zero, type, where);
  if (is_optional(type) && !is_optional(node.type))
    return some_value(type, convert(context, std::move(node), held_by(type)));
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
  if (is_optional(type) && !is_optional(node.type)) type = held_by(type);
  if (is_none(node)) {
    mismatch.help(fmt::format("only an optional can be `none`; its type is written `{}?`", type->name));
  } else if (is_optional(node.type)) {
    advise_on_optional(mismatch);
  } else if (type == int_type && is_inf(node)) {
    mismatch.help("`inf` is a time; the greatest `int` is `unlimited`");
  } else if (is_enum(node.type) && (type == int_type || type == real_type)) {
    mismatch.help("`int(x)` gives a member's number, from 0");
  } else if (type == time_type && is_number) {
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

Type convert_to_common(Context& context, std::vector<Node>& nodes, std::vector<Type> candidates) {
  const auto suits_all = [&](Type type) {
    return std::ranges::all_of(nodes, [&](const Node& node) { return converts(node, type); });
  };
  auto suiting = std::ranges::find_if(candidates, suits_all);
  if (suiting == candidates.end() && std::ranges::any_of(nodes, is_optional, &Node::type)) {
    // As in `[1, 2.5, none]`, where no element has the type of all.
    for (std::size_t at = 0, count = candidates.size(); at < count; ++at) {
      candidates.push_back(as_optional(context, candidates[at], nodes[0].where));
    }
    suiting = std::ranges::find_if(candidates, suits_all);
  }
  const Type common = suiting != candidates.end() ? *suiting : candidates.front();
  for (Node& node : nodes) node = convert(context, std::move(node), common);
  return common;
}

std::vector<Node> unify(Context& context, const std::vector<const Expr*>& exprs, Type hint, const CheckOne& check) {
  std::vector<Node> nodes(exprs.size());
  std::vector<Type> candidates;
  if (hint != nullptr) candidates.push_back(hint);
  std::vector<bool> needy;
  needy.reserve(exprs.size());
  for (const Expr* expr : exprs) needy.push_back(needs_hint(context, *expr));
  Type first = nullptr;
  for (const bool hinted : {false, true}) {
    for (std::size_t at = 0; at < exprs.size(); ++at) {
      if (needy[at] != hinted) continue;
      const bool follows_first =
          first != nullptr &&
          (hint == nullptr || (hinted && without_optional(first)->kind != without_optional(hint)->kind));
      const Type told = follows_first ? first : hint;
      nodes[at] = check ? check(at, told) : check_value(context, *exprs[at], told);
      if (first == nullptr) first = nodes[at].type;
      if (std::ranges::count(candidates, nodes[at].type) == 0 && candidates.size() < 8)
        candidates.push_back(nodes[at].type);
    }
  }
  convert_to_common(context, nodes, std::move(candidates));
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
    const ModelInstance* model = context.scope->model;
    const bool counts_elements =
        part.op == Op::ChildCount && part.model == model->id && model->ir.components[part.index].dynamic;
    if (counts_elements || part.op == Op::HasChild || part.op == Op::LoopIndex || part.op == Op::SenderIndex) {
      context.error(part.where, Diag::NotConstant, what, context.program.sources->text(part.where))
          .help("a dynamic array changes during the run; use this in a coupling's filter, index or value");
      throw Abandon();
    }
    const Callable* lambda = part.op == Op::MakeStruct ? callable_of(context, part.type) : nullptr;
    if (lambda != nullptr && context.program[lambda->function].owner) {
      context.fail(part.where, Diag::NotConstant, what, context.program.sources->text(part.where));
    }
    if (part.op == Op::Call && context.program.functions[part.index].owner) {
      context.error(part.where, Diag::NotConstant, what, context.program.functions[part.index].name)
          .help("a function inside a model sees its state; move it to the top level");
      throw Abandon();
    }
  });
}

}  // namespace devsc::checking
