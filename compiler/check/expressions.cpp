// Literals, names, operators and indexing.
#include <algorithm>

#include "compiler/check/checker.h"
#include "compiler/check/numbers.h"
#include "compiler/check/suggest.h"

namespace devsc {
namespace {

constexpr std::string_view comparisons[] = {"==", "!=", "<", "<=", ">", ">="};  // in the order of Comparison

std::vector<const ast::Expr*> every(const ast::Expr& expr, std::size_t first, std::size_t stride) {
  std::vector<const ast::Expr*> picked;
  for (; first < expr.operands.size(); first += stride) picked.push_back(&expr[first]);
  return picked;
}

std::vector<std::string> field_names(Type type) {
  std::vector<std::string> names;
  for (const devs::FieldInfo& field : type->fields) names.emplace_back(field.name);
  return names;
}

}  // namespace

Node Checker::value(const Expr& expr, Type hint) {
  Node node = expression(expr, hint);
  if (node.type == nullptr) fail(expr.where, Diag::NoValue);
  if (closure_of(node.type) != nullptr) {
    fail(expr.where, Diag::Misplaced,
         "a function can only be called or passed on; it cannot be stored, sent or returned");
  }
  return node;
}

Node Checker::expression(const Expr& expr, Type hint) {
  switch (expr.kind) {
    case Expr::Number: {
      std::optional<Node> number = number_literal(expr, false, program_.decimals, diagnostics_);
      if (!number) throw Abandon();
      return std::move(*number);
    }
    case Expr::String: return literal(string_type, expr.where, Value::of_string(expr.text));
    case Expr::Keyword:
      return expr.text == "inf" ? whole(time_type, expr.where, time_inf)
                                : whole(bool_type, expr.where, expr.text == "true" ? 1 : 0);
    case Expr::Name: {
      std::optional<Node> found = bag(expr, Op::Bag);
      if (!found) found = find_value(name_of(expr));
      if (found) return std::move(*found);
      if (is(hint, Kind::Enum) && std::ranges::count(field_names(hint), expr.text) > 0) {
        error(expr.where, Diag::UnknownName, "value", expr.text)
            .help(fmt::format("the enum's member is written `.{}`", expr.text));
        throw Abandon();
      }
      fail_unknown(name_of(expr), Sought::Value);
    }
    case Expr::Dot:
      if (!is(hint, Kind::Enum))
        fail(expr.where, Diag::CannotInfer, fmt::format("which enum `.{}` belongs to", expr.text));
      return enum_member(hint, name_of(expr));
    case Expr::Member: return member(expr);
    case Expr::Call: return call(expr, hint);
    case Expr::Index: return index(expr);
    case Expr::Operator: return operation(expr, hint);
    case Expr::Conditional: {
      Node condition = expect(expr[0], bool_type);
      std::vector<Node> arms = unify({&expr[1], &expr[2]}, hint);
      const Type type = arms[0].type;
      return make(Op::If, type, expr.where, std::move(condition), std::move(arms[0]), std::move(arms[1]));
    }
    case Expr::List:
    case Expr::Fill:
    case Expr::Comprehension: return list_literal(expr, is(hint, Kind::List) ? hint->element : nullptr);
    case Expr::Map: return map_literal(expr, is(hint, Kind::Map) ? hint : nullptr);
    case Expr::Match: return match_expression(expr, hint);
    case Expr::Lambda:
      fail(expr.where, Diag::Misplaced, "`fn(...) =>` stands only as the argument of a parameter that is a function");
    default: fail(expr.where, Diag::Misplaced, "a range needs a name for its index, as in `i in 0..n`");
  }
}

Node Checker::enum_member(Type type, const ast::Name& name) {
  const auto found = enum_members_.find({type, name.text});
  if (found != enum_members_.end()) return whole(type, name.where, found->second);
  fail_no_member(type->name, "member", name, field_names(type));
}

Node Checker::member(const Expr& expr) {
  const Expr& base = expr[0];
  const ast::Name& name = expr.names[0];
  if (const Module* module = alias_of(base)) {
    const Global global = find_global(name, {Declaration::Const}, module);
    if (global.declaration == nullptr) fail_unknown(name, Sought::Constant, module);
    return constant(global, expr.where);
  }
  const Module* module = base.kind == Expr::Member ? alias_of(base[0]) : nullptr;
  if (module != nullptr || (base.kind == Expr::Name && !names_value(base.text))) {
    if (const Type type = find_enum(name_of(base), module)) return enum_member(type, name);
  }
  if (const std::optional<ComponentPath> component = component_path(base)) return component_member(*component, name);

  Node structure = value(base);
  const Type type = structure.type;
  if (!is(type, Kind::Struct)) {
    Diagnostic& unknown = error(name.where, Diag::NoSuchMember, type->name, "field", name.text);
    if (type->element != nullptr) unknown.help("a method is called with parentheses, as in `xs.len()`");
    if (base.kind == Expr::Number && type == int_type) unknown.help("a real has digits on both sides of its point");
    throw Abandon();
  }
  for (std::size_t field = 0; field < type->fields.size; ++field) {
    if (type->fields[field].name != name.text) continue;
    refuse_private(name, struct_of_.at(type)->declaration->where);
    return indexed(Op::Member, type->fields[field].type, expr.where, field, std::move(structure));
  }
  if (find_method(*struct_of_.at(type), name.text) != nullptr) {
    fail(name.where, Diag::Misplaced, fmt::format("`{0}` is a method; call it, as in `{0}()`", name.text));
  }
  fail_no_member(type->name, "field", name, field_names(type));
}

Node Checker::index(const Expr& expr) {
  if (std::optional<Node> lane = bag(expr, Op::Bag)) return std::move(*lane);
  if (component_path(expr, true)) fail(expr.where, Diag::Misplaced, "this is a component, not a value");
  Node container = value(expr[0]);
  const Type type = container.type;
  if (type->element == nullptr) fail(expr.where, Diag::BadOperands, "[]", fmt::format("`{}`", type->name));
  if (expr.operands.size() != 2) fail_index_count(expr.where, type->name, 1, expr.operands.size() - 1);
  Node key = expect(expr[1], type->key != nullptr ? type->key : int_type);
  return make(type->key != nullptr ? Op::Lookup : Op::Element, type->element, expr.where, std::move(container),
              std::move(key));
}

Node Checker::operation(const Expr& expr, Type hint) {
  if (expr.text == "&&" || expr.text == "||") {
    Node left = expect(expr[0], bool_type);
    Node right = expect(expr[1], bool_type);
    Node settled = whole(bool_type, expr.where, expr.text == "||" ? 1 : 0);
    if (expr.text == "||") std::swap(right, settled);
    return make(Op::If, bool_type, expr.where, std::move(left), std::move(right), std::move(settled));
  }
  if (std::ranges::count(comparisons, expr.text) > 0) return comparison(expr);
  if (expr.text == "-" && expr.operands.size() == 1 && expr[0].kind == Expr::Number) {
    std::optional<Node> number = number_literal(expr[0], true, program_.decimals, diagnostics_);
    if (!number) throw Abandon();
    number->where = expr.where;
    return std::move(*number);
  }
  std::vector<Node> operands;
  operands.reserve(expr.operands.size());
  for (const Expr& operand : expr.operands) operands.push_back(value(operand));
  if (expr.text == "+" && operands[0].type == string_type) {
    return make(Op::Join, string_type, expr.where, std::move(operands[0]),
                convert(std::move(operands[1]), string_type));
  }
  const PrimitiveInfo& chosen = overload(expr.text, operands, hint, expr.where);
  return {Op::Primitive, chosen.result(), expr.where, static_cast<std::uint32_t>(chosen.id), std::move(operands)};
}

Node Checker::comparison(const Expr& expr) {
  const auto which = static_cast<Comparison>(std::ranges::find(comparisons, expr.text) - comparisons);
  std::vector<Node> sides = unify({&expr[0], &expr[1]}, nullptr);
  if (which >= Comparison::Less) require_ordered(sides[0].type, expr.where);
  return compare(which, expr.where, std::move(sides[0]), std::move(sides[1]));
}

// Picks the row of the table of primitives, and converts the operands to suit it.
const PrimitiveInfo& Checker::overload(const std::string& spelling, std::vector<Node>& operands, Type hint,
                                       Location where) {
  const bool beside_real = std::ranges::any_of(operands, [](const Node& operand) { return operand.type == real_type; });
  const bool beside_time =
      std::ranges::any_of(operands, [](const Node& operand) { return operand.type == time_type && !is_open(operand); });
  const auto find = [&](Type result, bool inf_may_be_real) {
    return std::ranges::find_if(primitives, [&](const PrimitiveInfo& row) {
      if (row.spelling != spelling || row.arity() != operands.size()) return false;
      for (std::size_t at = 0; at < operands.size(); ++at) {
        const bool becomes_real = operands[at].type == time_type && row.parameter(at) == real_type;
        if (!converts(operands[at], row.parameter(at)) || (becomes_real && !inf_may_be_real)) return false;
      }
      return result == nullptr || row.result() == result;
    });
  };
  const PrimitiveInfo* none = std::end(primitives);
  const PrimitiveInfo* chosen = hint == time_type ? find(time_type, false) : none;
  if (chosen == none) chosen = find(nullptr, !beside_time && (beside_real || hint == real_type));
  if (chosen == none && !beside_time) chosen = find(nullptr, true);
  if (chosen != none) {
    for (std::size_t at = 0; at < operands.size(); ++at)
      operands[at] = convert(std::move(operands[at]), chosen->parameter(at));
    return *chosen;
  }

  const PrimitiveInfo& first = *std::ranges::find(primitives, spelling, &PrimitiveInfo::spelling);
  if (first.arity() != operands.size() && spelling != "-")
    fail(where, Diag::ArgumentCount, spelling, counted(first.arity(), "argument"), operands.size());
  std::string types;
  for (const Node& operand : operands) types += fmt::format("{}`{}`", types.empty() ? "" : " and ", operand.type->name);
  Diagnostic& unsuited = error(where, Diag::BadOperands, spelling, types);
  const auto bare = std::ranges::find_if(operands, [](const Node& operand) {
    return operand.op == Op::Literal && (operand.type == int_type || operand.type == real_type);
  });
  const bool has_time = std::ranges::count(operands, time_type, &Node::type) > 0;
  const bool takes_time = std::ranges::any_of(
      primitives, [&](const PrimitiveInfo& row) { return row.spelling == spelling && row.signature.ends_with('t'); });
  if (has_time && takes_time && bare != operands.end()) {
    unsuited.help(advice_on_unit(program_.sources->text(bare->where)));
  } else if (std::ranges::count(operands, string_type, &Node::type) > 0 && spelling == "+") {
    unsuited.help("`str(x)` writes any value as a string");
  } else if (spelling == "^") {
    unsuited.help("`^` is exclusive or; a power is `pow(a, b)`");
  } else if (has_time && std::ranges::all_of(operands, [](const Node& operand) {
               return operand.type == time_type || operand.type == int_type || operand.type == real_type;
             })) {
    unsuited.help("`seconds(t)` makes a `real` of a time, and `x * 1s` a time of a number");
  }
  throw Abandon();
}

Node Checker::list_literal(const Expr& expr, Type element_hint) {
  if (expr.kind == Expr::Comprehension) {
    return accumulate(
        expr, element_hint, [&](Type element) { return make(Op::MakeList, list_of(element, expr.where), expr.where); },
        [&](Node list, Node element) {
          return indexed(Op::Push, nullptr, expr.where, 1, std::move(list), std::move(element));
        });
  }
  if (expr.operands.empty() && element_hint == nullptr) fail(expr.where, Diag::CannotInfer, "what this list holds");
  std::vector<Node> elements = unify(every(expr, 0, expr.kind == Expr::Fill ? 2 : 1), element_hint);
  const Type type = list_of(elements.empty() ? element_hint : elements[0].type, expr.where);
  if (expr.kind == Expr::Fill) elements.push_back(expect(expr[1], int_type));
  return {expr.kind == Expr::Fill ? Op::Fill : Op::MakeList, type, expr.where, 0, std::move(elements)};
}

Node Checker::map_literal(const Expr& expr, Type hint) {
  if (expr.operands.empty()) {
    if (hint == nullptr) fail(expr.where, Diag::CannotInfer, "what this map holds");
    return make(Op::MakeMap, hint, expr.where);
  }
  std::vector<Node> keys = unify(every(expr, 0, 2), hint == nullptr ? nullptr : hint->key);
  std::vector<Node> values = unify(every(expr, 1, 2), hint == nullptr ? nullptr : hint->element);
  Node map = make(Op::MakeMap, map_of(keys[0].type, values[0].type, expr.where), expr.where);
  for (std::size_t entry = 0; entry < keys.size(); ++entry) {
    map.operands.push_back(std::move(keys[entry]));
    map.operands.push_back(std::move(values[entry]));
  }
  return map;
}

Node Checker::accumulate(const Expr& comprehension, Type element_hint, const std::function<Node(Type)>& start,
                         const std::function<Node(Node, Node)>& add) {
  const Override in_code(scope_->structural, false);
  std::vector<Node> statements;
  Node result;
  Node each = loop(comprehension.names[0], comprehension[1], [&] {
    std::optional<Node> filter;
    if (comprehension.operands.size() > 2) filter = expect(comprehension[2], bool_type);
    Node element = value(comprehension[0], element_hint);
    if (element_hint != nullptr && converts(element, element_hint)) element = convert(std::move(element), element_hint);
    result = declare_temporary(start(element.type), statements, true);
    Node step = add(result, std::move(element));
    if (!filter) return step;
    return make(Op::If, nullptr, comprehension.where, std::move(*filter), std::move(step), Node());
  });
  statements.push_back(std::move(each));
  return after(std::move(statements), std::move(result));
}

}  // namespace devsc
