#include "compiler/check/expressions.h"

#include <algorithm>
#include <stdexcept>

#include "compiler/check/calls.h"
#include "compiler/check/component_access.h"
#include "compiler/check/containers.h"
#include "compiler/check/context.h"
#include "compiler/check/conversions.h"
#include "compiler/check/enums.h"
#include "compiler/check/lambdas.h"
#include "compiler/check/match.h"
#include "compiler/check/names.h"
#include "compiler/check/numbers.h"
#include "compiler/check/optionals.h"
#include "compiler/check/prelude.h"
#include "compiler/check/processes.h"
#include "compiler/check/statements.h"
#include "compiler/check/suggest.h"
#include "compiler/check/types.h"
#include "compiler/check/unknown_names.h"
#include "compiler/support/diagnostics/names.h"
#include "compiler/support/diagnostics/structure.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {
namespace {

constexpr std::string_view comparisons[] = {"==", "!=", "<", "<=", ">", ">="};  // in the order of Comparison

std::vector<const ast::Expr*> every(const ast::Expr& expr, std::size_t first, std::size_t stride) {
  std::vector<const ast::Expr*> picked;
  for (; first < expr.operands.size(); first += stride) picked.push_back(&expr[first]);
  return picked;
}

Node check_name(Context& context, const Expr& expr, Type hint) {
  std::optional<Node> found = find_bag(context, expr, Op::Bag);
  if (!found) found = find_value(context, name_of(expr));
  if (found) return std::move(*found);
  const Type expected = without_optional(hint);
  const bool is_member = is_enum(expected) && context.enum_members.contains({expected, expr.text});
  if (expr.text == "none" && (is_optional(hint) || !is_member)) return check_none(context, expr.where, hint);
  if (!is_member) fail_unknown(context, name_of(expr), Sought::Value);
  context.error(expr.where, Diag::UnknownName, "value", expr.text)
      .help(fmt::format("the enum's member is written `.{}`", expr.text));
  throw Abandon();
}

Node check_member_access(Context& context, const Expr& expr) {
  const Expr& base = expr[0];
  const ast::Name& name = expr.names[0];
  if (const Module* module = alias_of(context, base)) {
    const Global global = find_global(context, name, {Declaration::Const}, module);
    if (global.declaration == nullptr) fail_unknown(context, name, Sought::Constant, module);
    return global_constant(context, global, expr.where);
  }
  if (const Type type = enum_named_by(context, base)) return enum_member(context, type, name);
  if (const std::optional<ComponentPath> component = component_path(context, base))
    return component_member(context, *component, name);

  Node structure = check_value(context, base);
  const Type type = structure.type;
  if (!is(type, StructForm::Record)) {
    Diagnostic& unknown = context.error(name.where, Diag::NoSuchMember, type->name, "field", name.text);
    if (is(type, StructForm::Task)) unknown.help("a method is called with parentheses, as in `t.done()`");
    if (is_optional(type)) advise_on_optional(unknown);
    if (has_data(type)) unknown.help("a member's data is taken out by `match` or `if let`");
    if (type->element != nullptr || type == string_type)
      unknown.help("a method is called with parentheses, as in `xs.len()`");
    if (base.kind == Expr::Number && type == int_type) unknown.help("a real has digits on both sides of its point");
    throw Abandon();
  }
  for (std::size_t field = 0; field < type->fields.size; ++field) {
    if (type->fields[field].name != name.text) continue;
    context.note_reference(name.where, context.struct_of.at(type)->fields[field]->name.where);
    refuse_private(context, name, context.struct_of.at(type)->declaration->where);
    return indexed(Op::Member, type->fields[field].type, expr.where, field, std::move(structure));
  }
  if (find_method(*context.struct_of.at(type), name.text) != nullptr) {
    context.fail(name.where, Diag::MethodNotCalled, name.text, name.text + "()");
  }
  fail_no_member(context, type->name, "field", name, field_names(type));
}

Node check_index(Context& context, const Expr& expr) {
  if (std::optional<Node> lane = find_bag(context, expr, Op::Bag)) return std::move(*lane);
  if (component_path(context, expr, true))
    context.fail(expr.where, Diag::ComponentAsValue, context.program.sources->text(expr.where));
  Node container = check_value(context, expr[0]);
  const Type type = container.type;
  if (type->element == nullptr) {
    Diagnostic& unsuited = context.error(expr.where, Diag::BadOperands, "[]", fmt::format("`{}`", type->name));
    if (is_optional(type)) advise_on_optional(unsuited);
    if (type == string_type) unsuited.help("`s[i..i + 1]` cuts a string, and `s.bytes()` lists its bytes");
    throw Abandon();
  }
  if (expr.operands.size() != 2) fail_index_count(context, expr.where, type->name, 1, expr.operands.size() - 1);
  Node key = expect(context, expr[1], type->key != nullptr ? type->key : int_type);
  return make_node(type->key != nullptr ? Op::Lookup : Op::Element, type->element, expr.where, std::move(container),
                   std::move(key));
}

Node check_comparison(Context& context, const Expr& expr) {
  const auto which = static_cast<Comparison>(std::ranges::find(comparisons, expr.text) - comparisons);
  std::vector<Node> sides = unify(context, {&expr[0], &expr[1]}, nullptr);
  for (std::size_t side = 0; side < 2; ++side) {
    const Node& other = sides[1 - side];
    if (is_none(sides[side]) && other.op == Op::MakeStruct)
      context.fail(expr[1 - side].where, Diag::NeverNone, held_by(other.type)->name);
  }
  if (which >= Comparison::Less) require_ordered(context, sides[0].type, expr.where);
  return compare(which, expr.where, std::move(sides[0]), std::move(sides[1]));
}

// Each side of a `+` of lists tells the other what it holds.
std::vector<Node> check_operands(Context& context, const Expr& expr, Type hint) {
  std::vector<Node> operands(expr.operands.size());
  const bool adds = expr.text == "+";
  const bool backwards = adds && needs_hint(context, expr[0]);
  for (std::size_t turn = 0; turn < operands.size(); ++turn) {
    const std::size_t at = backwards ? 1 - turn : turn;
    operands[at] = check_value(context, expr[at], adds && is(hint, Kind::List) ? hint : nullptr);
    if (!is(hint, Kind::List)) hint = operands[at].type;
  }
  return operands;
}

Node join_lists(Context& context, std::vector<Node> lists, Type hint, Location where) {
  std::vector<Type> candidates = types_of(lists);
  if (is(hint, Kind::List)) candidates.insert(candidates.begin(), hint);
  convert_to_common(context, lists, std::move(candidates));
  return apply_prelude_method(context, "_joined", std::move(lists), where);
}

Node check_operation(Context& context, const Expr& expr, Type hint) {
  if (expr.text == "??") return check_fallback(context, expr, hint);
  hint = without_optional(hint);
  if (expr.text == "&&" || expr.text == "||") {
    Node left = expect(context, expr[0], bool_type);
    Node right = expect(context, expr[1], bool_type);
    Node settled = int_literal(bool_type, expr.where, expr.text == "||" ? 1 : 0);
    if (expr.text == "||") std::swap(right, settled);
    return make_node(Op::If, bool_type, expr.where, std::move(left), std::move(right), std::move(settled));
  }
  if (std::ranges::count(comparisons, expr.text) > 0) return check_comparison(context, expr);
  if (expr.text == "-" && expr.operands.size() == 1 && expr[0].kind == Expr::Number) {
    std::optional<Node> number = number_literal(expr[0], true, context.program.decimals, context.diagnostics);
    if (!number) throw Abandon();
    number->where = expr.where;
    return std::move(*number);
  }
  std::vector<Node> operands = check_operands(context, expr, hint);
  if (expr.text == "+" && is(operands[0].type, Kind::List) && is(operands[1].type, Kind::List))
    return join_lists(context, std::move(operands), hint, expr.where);
  if (expr.text == "+" && operands[0].type == string_type) {
    return make_node(Op::Join, string_type, expr.where, std::move(operands[0]),
                     convert(context, std::move(operands[1]), string_type));
  }
  const PrimitiveInfo& chosen = choose_overload(context, expr.text, operands, hint, expr.where);
  return {Op::Primitive, chosen.result(), expr.where, static_cast<std::uint32_t>(chosen.id), std::move(operands)};
}

Node list_literal(Context& context, const Expr& expr, Type element_hint) {
  if (expr.kind == Expr::Comprehension) {
    return check_comprehension(
        context, expr, element_hint,
        [&](Type element) { return make_node(Op::MakeList, list_of(context, element, expr.where), expr.where); },
        [&](Node list, Node element) {
          return indexed(Op::Push, nullptr, expr.where, 1, std::move(list), std::move(element));
        });
  }
  if (expr.operands.empty() && element_hint == nullptr)
    context.fail(expr.where, Diag::CannotInfer, "what this list holds");
  std::vector<Node> elements = unify(context, every(expr, 0, expr.kind == Expr::Fill ? 2 : 1), element_hint);
  const Type type = list_of(context, elements.empty() ? element_hint : elements[0].type, expr.where);
  if (expr.kind == Expr::Fill) elements.push_back(expect(context, expr[1], int_type));
  return {expr.kind == Expr::Fill ? Op::Fill : Op::MakeList, type, expr.where, 0, std::move(elements)};
}

Node map_literal(Context& context, const Expr& expr, Type hint) {
  if (expr.operands.empty()) {
    if (hint == nullptr) context.fail(expr.where, Diag::CannotInfer, "what this map holds");
    return make_node(Op::MakeMap, hint, expr.where);
  }
  std::vector<Node> keys = unify(context, every(expr, 0, 2), hint == nullptr ? nullptr : hint->key);
  std::vector<Node> values = unify(context, every(expr, 1, 2), hint == nullptr ? nullptr : hint->element);
  Node map = make_node(Op::MakeMap, map_of(context, keys[0].type, values[0].type, expr.where), expr.where);
  for (std::size_t entry = 0; entry < keys.size(); ++entry) {
    map.operands.push_back(std::move(keys[entry]));
    map.operands.push_back(std::move(values[entry]));
  }
  return map;
}

}  // namespace

FunctionId define_value(Context& context, const Surroundings& around, const ast::Name& name, const Expr& value,
                        Type& type, const std::function<void()>& prepare) {
  return define_function(context, around, name, [&] {
    if (prepare) prepare();
    Node result = type == nullptr ? check_value(context, value) : expect(context, value, type);
    context.scope->body->function.result = type = result.type;
    return returning(std::move(result));
  });
}

Node check_value(Context& context, const Expr& expr, Type hint) {
  Node node = check_expression(context, expr, hint);
  if (node.type == nullptr) context.fail(expr.where, Diag::NoValue);
  if (callable_of(context, node.type) != nullptr) context.fail(expr.where, Diag::FunctionAsValue);
  return node;
}

Node check_expression(Context& context, const Expr& expr, Type hint) {
  const Type plain_hint = without_optional(hint);
  switch (expr.kind) {
    case Expr::Number: {
      std::optional<Node> number = number_literal(expr, false, context.program.decimals, context.diagnostics);
      if (!number) throw Abandon();
      return std::move(*number);
    }
    case Expr::String: return literal(string_type, expr.where, Value::of_string(expr.text));
    case Expr::Keyword:
      return expr.text == "inf" ? int_literal(time_type, expr.where, time_inf)
                                : int_literal(bool_type, expr.where, expr.text == "true" ? 1 : 0);
    case Expr::Name:
    case Expr::Member: {
      Node named = expr.kind == Expr::Name ? check_name(context, expr, hint) : check_member_access(context, expr);
      context.note_type(name_of(expr).where, named.type);
      return named;
    }
    case Expr::Dot: return dotted_member(context, expr, hint);
    case Expr::Call: return check_call(context, expr, hint);
    case Expr::Start: return check_start(context, expr);
    case Expr::Index: return check_index(context, expr);
    case Expr::Operator: return check_operation(context, expr, hint);
    case Expr::Conditional: {
      Node condition = expect(context, expr[0], bool_type);
      std::vector<Node> arms = unify(context, {&expr[1], &expr[2]}, hint);
      const Type type = arms[0].type;
      return make_node(Op::If, type, expr.where, std::move(condition), std::move(arms[0]), std::move(arms[1]));
    }
    case Expr::List:
    case Expr::Fill:
    case Expr::Comprehension:
      return list_literal(context, expr, is(plain_hint, Kind::List) ? plain_hint->element : nullptr);
    case Expr::Map: return map_literal(context, expr, is(plain_hint, Kind::Map) ? plain_hint : nullptr);
    case Expr::Match: return match_expression(context, expr, hint);
    case Expr::Slice: return check_slice(context, expr, plain_hint);
    case Expr::Lambda: context.fail(expr.where, Diag::FunctionAsValue);
    case Expr::Generic: context.fail(expr.where, Diag::ModelAsValue, context.program.sources->text(expr.where));
    case Expr::Bind:
    case Expr::Range:
    case Expr::Patterns: break;
  }
  throw std::logic_error("the grammar allows this only inside a loop, a branch or a match");
}

// Picks the row of the table of primitives, and converts the operands to suit it.
const PrimitiveInfo& choose_overload(Context& context, const std::string& spelling, std::vector<Node>& operands,
                                     Type hint, Location where) {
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
      operands[at] = convert(context, std::move(operands[at]), chosen->parameter(at));
    return *chosen;
  }

  const PrimitiveInfo& first = *std::ranges::find(primitives, spelling, &PrimitiveInfo::spelling);
  if (first.arity() != operands.size() && spelling != "-")
    context.fail(where, Diag::ArgumentCount, spelling, counted(first.arity(), "argument"), operands.size());
  std::string types;
  for (const Node& operand : operands) types += fmt::format("{}`{}`", types.empty() ? "" : " and ", operand.type->name);
  Diagnostic& unsuited = context.error(where, Diag::BadOperands, spelling, types);
  const auto bare = std::ranges::find_if(operands, [](const Node& operand) {
    return operand.op == Op::Literal && (operand.type == int_type || operand.type == real_type);
  });
  const bool has_time = std::ranges::count(operands, time_type, &Node::type) > 0;
  const bool takes_time = std::ranges::any_of(
      primitives, [&](const PrimitiveInfo& row) { return row.spelling == spelling && row.signature.ends_with('t'); });
  if (std::ranges::any_of(operands, is_optional, &Node::type)) {
    advise_on_optional(unsuited);
  } else if (has_time && takes_time && bare != operands.end()) {
    unsuited.help(advice_on_unit(context.program.sources->text(bare->where)));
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

Node check_comprehension(Context& context, const Expr& comprehension, Type element_hint,
                         const std::function<Node(Type)>& start, const std::function<Node(Node, Node)>& add) {
  const Override in_code(context.scope->role, within_expression(context.scope->role));
  std::vector<Node> statements;
  Node result;
  const std::function<Node(std::size_t)> from_clause = [&](std::size_t clause) {
    if (clause == comprehension.names.size()) {
      Node element = check_value(context, comprehension[0], element_hint);
      if (element_hint != nullptr && converts(element, element_hint))
        element = convert(context, std::move(element), element_hint);
      result = declare_temporary(context, start(element.type), statements, true);
      return add(result, std::move(element));
    }
    const ast::Name& variable = comprehension.names[clause];
    if (!variable.text.empty())
      return check_loop(context, variable, comprehension[clause + 1], [&] { return from_clause(clause + 1); });
    Node filter = expect(context, comprehension[clause + 1], bool_type);
    return make_node(Op::If, nullptr, comprehension.where, std::move(filter), from_clause(clause + 1), Node());
  };
  Node each = from_clause(0);
  statements.push_back(std::move(each));
  return value_after(std::move(statements), std::move(result));
}

}  // namespace devsc::checking
