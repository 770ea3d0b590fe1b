#include "compiler/check/builtins.h"

#include <algorithm>
#include <limits>
#include <numbers>

#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/load.h"
#include "compiler/check/names.h"
#include "compiler/check/types.h"
#include "compiler/check/unknown_names.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {
namespace {

// The names that the manual gives the arguments of the distributions.
const std::map<std::string, std::vector<std::string>> argument_names = {
    {"uniform", {"a", "b"}},
    {"exponential", {"mean"}},
    {"normal", {"mean", "sd"}},
    {"lognormal", {"mean", "sd"}},
    {"triangular", {"lo", "mode", "hi"}},
    {"gamma", {"shape", "scale"}},
    {"weibull", {"shape", "scale"}},
    {"uniform_int", {"lo", "hi"}},
    {"bernoulli", {"p"}},
    {"poisson", {"mean"}},
    {"discrete", {"weights"}},
    {"choose", {"lo", "hi"}},
    {"between", {"lo", "hi"}},
};

// sum, count, min and max. Summing or counting a comprehension makes no list.
Node check_reduction(Context& context, const Expr& expr, Type hint) {
  const std::string& name = expr[0].text;
  const Location where = expr.where;
  require_arguments(context, expr, name, 1);
  const auto step = [&](Type element) {
    if (name == "count" ? element != bool_type : element != int_type && element != real_type && element != time_type) {
      context.fail(where, Diag::BadOperands, name, fmt::format("a list of `{}`", element->name));
    }
    std::vector<Node> pair(2, make_node(Op::Zero, name == "count" ? int_type : element, where));
    return choose_overload(context, name == "sum" || name == "count" ? "+" : name, pair, nullptr, where).id;
  };
  const auto zero = [&](Type element) {
    return literal(info(step(element)).result(), where, element == real_type ? Value::of_real(0) : Value());
  };
  const auto add = [&](Node total, Node element) {
    const Primitive adding = step(element.type);
    if (name == "count")
      element = make_node(Op::If, int_type, where, std::move(element), int_literal(int_type, where, 1),
                          int_literal(int_type, where, 0));
    return indexed(Op::Update, nullptr, where, adding, std::move(total), std::move(element));
  };
  const bool empty_literal = expr[1].kind == Expr::List && expr[1].operands.empty();
  const Type element_hint = name == "count" ? bool_type : hint == time_type ? hint : empty_literal ? int_type : nullptr;
  if (expr[1].kind == Expr::Comprehension && (name == "sum" || name == "count"))
    return check_comprehension(context, expr[1], element_hint, zero, add);

  Node list = check_value(context, expr[1], element_hint == nullptr ? nullptr : list_of(context, element_hint, where));
  if (!is(list.type, Kind::List)) context.fail(where, Diag::BadOperands, name, fmt::format("`{}`", list.type->name));
  const Type element = list.type->element;
  if (name != "count")
    return indexed(name == "sum" ? Op::Sum : Op::Extreme, element, where, step(element), std::move(list));
  std::vector<Node> statements;
  const Node total = declare_temporary(context, zero(element), statements, true);
  const Node each = new_local(context, "", element, where);
  statements.push_back(indexed(Op::ForEach, nullptr, where, each.index, std::move(list), add(total, each)));
  return value_after(std::move(statements), total);
}

// The list or map, then an argument of each of `parameters`.
Node container_method(Context& context, Op op, Type result, std::uint32_t index, Node target, const Expr& call,
                      const std::vector<Type>& parameters) {
  require_arguments(context, call, call[0].names[0].text, parameters.size());
  Node node = indexed(op, result, call.where, index, std::move(target));
  for (const Type parameter : parameters)
    node.operands.push_back(expect(context, call[node.operands.size()], parameter));
  return node;
}

}  // namespace

void require_arguments(Context& context, const Expr& call, const std::string& name, std::size_t count) {
  if (call.names.size() != count)
    context.fail(call.where, Diag::ArgumentCount, name, counted(count, "argument"), call.names.size());
  const auto known = argument_names.find(name);
  for (std::size_t at = 0; at < count; ++at) {
    const ast::Name& label = call.names[at];
    const bool in_place = known != argument_names.end() && at < known->second.size() && known->second[at] == label.text;
    if (!label.text.empty() && !in_place)
      context.fail(label.where, Diag::Misplaced, fmt::format("`{}` takes its arguments by position", name));
  }
}

std::optional<Node> call_builtin(Context& context, const Expr& expr, Type hint) {
  const std::string& name = expr[0].text;
  const std::size_t count = expr.names.size();
  const Location where = expr.where;
  if (name == "load" || name == "@") return check_load(context, expr, hint);
  if (name == "sum" || name == "count" || ((name == "min" || name == "max") && count == 1))
    return check_reduction(context, expr, hint);
  if (name == "print" || name == "str") {
    require_arguments(context, expr, name, name == "str" ? 1 : count);
    Node print = make_node(Op::Print, nullptr, where);
    for (std::size_t at = 1; at <= count; ++at) {
      Node shown = check_value(context, expr[at]);
      print.operands.push_back(make_node(Op::Str, string_type, where, std::move(shown)));
    }
    return name == "str" ? std::move(print.operands[0]) : std::move(print);
  }
  if (name == "seconds") {
    require_arguments(context, expr, name, 1);
    return primitive(Primitive::DivideTimeTime, where, expect(context, expr[1], time_type),
                     int_literal(time_type, where, devs::ticks_per_second(context.program.decimals)));
  }
  if (name == "discrete") {
    require_arguments(context, expr, name, 1);
    return make_node(Op::Discrete, int_type, where, expect(context, expr[1], list_of(context, real_type, where)));
  }
  if (name == "choose" && count == 1) {
    require_arguments(context, expr, name, 1);
    Node options = check_value(context, expr[1], hint == nullptr ? nullptr : list_of(context, hint, where));
    if (!is(options.type, Kind::List))
      context.fail(where, Diag::BadOperands, name, fmt::format("`{}`", options.type->name));
    const Type element = options.type->element;
    return make_node(Op::ChooseFrom, element, where, std::move(options));
  }
  if (name == "between") {
    require_arguments(context, expr, name, 2);
    if (!context.scope->lifetime_results.contains(&expr)) {
      context.fail(where, Diag::Misplaced,
                   "`between` stands only as the result of `ta` or the time of a `wait`, or as an arm of a `?:` or "
                   "`match` that is");
    }
    Node lo = expect(context, expr[1], time_type);
    return make_node(Op::Between, time_type, where, std::move(lo), expect(context, expr[2], time_type));
  }
  if (std::ranges::count(primitives, name, &PrimitiveInfo::spelling) == 0) return {};

  require_arguments(context, expr, name, count);
  std::vector<Node> operands;
  for (std::size_t at = 1; at <= count; ++at) operands.push_back(check_value(context, expr[at]));
  if (name == "int" && count == 1 && is(operands[0].type, Kind::Enum))
    return primitive(Primitive::SameInt, where, std::move(operands[0]));
  const PrimitiveInfo& chosen = choose_overload(context, name, operands, hint, where);
  return Node{Op::Primitive, chosen.result(), where, static_cast<std::uint32_t>(chosen.id), std::move(operands)};
}

Node list_method(Context& context, Node list, const Expr& expr) {
  const ast::Name& name = expr[0].names[0];
  const Type element = list.type->element;
  const auto as = [&](Op op, Type result, const std::vector<Type>& parameters, std::uint32_t end = 0) {
    return container_method(context, op, result, end, std::move(list), expr, parameters);
  };
  if (name.text == "len") return as(Op::Length, int_type, {});
  if (name.text == "empty") return is_empty(as(Op::Length, int_type, {}));
  if (name.text == "contains") return as(Op::Contains, bool_type, {element});
  if (name.text == "push") return as(Op::Push, nullptr, {element}, 1);
  if (name.text == "push_front") return as(Op::Push, nullptr, {element});
  if (name.text == "pop") return as(Op::Pop, element, {}, 1);
  if (name.text == "pop_front") return as(Op::Pop, element, {});
  if (name.text == "insert") return as(Op::Insert, nullptr, {int_type, element});
  if (name.text == "remove") return as(Op::Remove, element, {int_type});
  if (name.text == "clear") return as(Op::Clear, nullptr, {});
  if (name.text == "sort") {
    require_ordered(context, element, expr.where);
    return as(Op::Sort, nullptr, {});
  }
  fail_no_member(
      context, list.type->name, "method", name,
      {"len", "empty", "contains", "push", "push_front", "pop", "pop_front", "insert", "remove", "clear", "sort"});
}

Node map_method(Context& context, Node map, const Expr& expr) {
  const ast::Name& name = expr[0].names[0];
  const Type key = map.type->key;
  const Type element = map.type->element;
  const auto as = [&](Op op, Type result, const std::vector<Type>& parameters, std::uint32_t end = 0) {
    return container_method(context, op, result, end, std::move(map), expr, parameters);
  };
  if (name.text == "len") return as(Op::Length, int_type, {});
  if (name.text == "empty") return is_empty(as(Op::Length, int_type, {}));
  if (name.text == "contains") return as(Op::Contains, bool_type, {key});
  if (name.text == "get") return as(Op::Get, element, {key, element});
  if (name.text == "first_key") return as(Op::EndKey, key, {});
  if (name.text == "last_key") return as(Op::EndKey, key, {}, 1);
  if (name.text == "keys") return as(Op::Keys, list_of(context, key, expr.where), {});
  if (name.text == "values") return as(Op::Values, list_of(context, element, expr.where), {});
  if (name.text == "remove") return as(Op::Remove, element, {key});
  if (name.text == "clear") return as(Op::Clear, nullptr, {});
  fail_no_member(context, map.type->name, "method", name,
                 {"len", "empty", "contains", "get", "first_key", "last_key", "keys", "values", "remove", "clear"});
}

std::optional<Node> builtin_value(const ast::Name& name) {
  if (name.text == "now") return make_node(Op::Now, time_type, name.where);
  if (name.text == "elapsed") return make_node(Op::Elapsed, time_type, name.where);
  if (name.text == "remaining") return make_node(Op::Remaining, time_type, name.where);
  if (name.text == "tick") return int_literal(time_type, name.where, 1);
  if (name.text == "pi") return literal(real_type, name.where, Value::of_real(std::numbers::pi));
  if (name.text == "infinity")
    return literal(real_type, name.where, Value::of_real(std::numeric_limits<double>::infinity()));
  return {};
}

}  // namespace devsc::checking
