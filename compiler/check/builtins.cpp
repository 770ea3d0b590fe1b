#include "compiler/check/builtins.h"

#include <algorithm>
#include <limits>
#include <numbers>

#include "compiler/check/coarse_draws.h"
#include "compiler/check/conversions.h"
#include "compiler/check/enums.h"
#include "compiler/check/expressions.h"
#include "compiler/check/load.h"
#include "compiler/check/models.h"
#include "compiler/check/names.h"
#include "compiler/check/optionals.h"
#include "compiler/check/prelude.h"
#include "compiler/check/tasks.h"
#include "compiler/check/types.h"
#include "compiler/check/unknown_names.h"
#include "compiler/support/diagnostics/models.h"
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
    {"between", {"lo", "hi", "mean"}},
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

// `all` or `any` of a comprehension over components, as a count, which a run can keep up without visiting them all.
Node check_quantifier(Context& context, const Expr& expr) {
  const Location where = expr.where;
  const Int witness = expr[0].text == "any" ? 1 : 0;
  const auto number = [&](Int value) { return int_literal(int_type, where, value); };
  const auto zero = [&](Type element) {
    if (element != bool_type)
      context.fail(where, Diag::BadOperands, expr[0].text, fmt::format("a list of `{}`", element->name));
    return number(0);
  };
  const auto add = [&](Node total, Node test) {
    return indexed(Op::Update, nullptr, where, Primitive::AddInt, std::move(total),
                   make_node(Op::If, int_type, where, std::move(test), number(witness), number(1 - witness)));
  };
  return compare(witness == 1 ? Comparison::NotEqual : Comparison::Equal, where,
                 check_comprehension(context, expr[1], bool_type, zero, add), number(0));
}

// The ways into the engine that only the standard library has.
std::optional<Node> call_intrinsic(Context& context, const Expr& expr) {
  const std::string& name = expr[0].text;
  const auto with = [&](Node node, const std::vector<Type>& parameters) {
    require_arguments(context, expr, name, parameters.size());
    for (const Type type : parameters) node.operands.push_back(expect(context, expr[node.operands.size() + 1], type));
    return node;
  };
  if (name == "_fail") return with(make_node(Op::Fail, nullptr, expr.where), {string_type});
  if (name == "_byte")
    return with(indexed(Op::Text, int_type, expr.where, TextOperation::Byte), {string_type, int_type});
  if (name == "_find") {
    return with(indexed(Op::Text, int_type, expr.where, TextOperation::Find), {string_type, string_type, int_type});
  }
  if (name != "_coupled" || context.scope->model == nullptr) return {};
  require_arguments(context, expr, name, 1);
  return indexed(Op::Coupled, bool_type, expr.where,
                 find_port(context, *context.scope->model, name_of(expr[1]), true, "an input"));
}

Node check_parse(Context& context, const Expr& expr, Type hint) {
  require_arguments(context, expr, "parse", 1);
  if (hint == nullptr) context.fail(expr.where, Diag::CannotInfer, "what `parse` should read");
  refuse_task(context, hint, expr.where, "what `parse` reads");
  return indexed(Op::Text, as_optional(context, hint, expr.where), expr.where, TextOperation::Parse,
                 expect(context, expr[1], string_type));
}

bool has_key(const Expr& call) {
  return call.names.size() == 2 &&
         (call.names[0].text == "by" || call.names[1].text == "by" || call[2].kind == Expr::Lambda);
}

}  // namespace

void require_arguments(Context& context, const Expr& call, const std::string& name, std::size_t count) {
  if (call.names.size() != count)
    context.fail(call.where, Diag::ArgumentCount, name, counted(count, "argument"), call.names.size());
  const auto known = argument_names.find(name);
  for (std::size_t at = 0; at < count; ++at) {
    const ast::Name& label = call.names[at];
    const bool in_place = known != argument_names.end() && at < known->second.size() && known->second[at] == label.text;
    if (!label.text.empty() && !in_place) context.fail(label.where, Diag::ByPosition, name);
  }
}

namespace {

// A run cannot draw evenly from a window with no end, so with a `mean` it draws in another way.
Node check_between(Context& context, const Expr& expr) {
  const Location where = expr.where;
  const bool has_mean = expr.names.size() == 3 && expr.names[2].text == "mean";
  require_arguments(context, expr, "between", has_mean ? 3 : 2);
  if (!context.scope->lifetime_results.contains(&expr)) context.fail(where, Diag::BetweenOutOfPlace);
  Node lo = expect(context, expr[1], time_type);
  Node hi = expect(context, expr[2], time_type);
  if (has_mean) {
    if (hi.op != Op::Literal || hi.value.as_int() != time_inf) context.fail(hi.where, Diag::MeanOfBoundedWindow);
    Node drawn = primitive(Primitive::ExponentialTime, where, expect(context, expr[3], time_type));
    if (!context.options.is_explored) return primitive(Primitive::AddTime, where, std::move(lo), std::move(drawn));
  }
  return make_node(Op::Between, time_type, where, std::move(lo), std::move(hi));
}

}  // namespace

std::optional<Node> call_builtin(Context& context, const Expr& expr, Type hint) {
  const std::string& name = expr[0].text;
  const std::size_t count = expr.names.size();
  const Location where = expr.where;
  if (name == "load" || name == "@") return check_load(context, expr, hint);
  if (name == "parse") return check_parse(context, expr, hint);
  if (name.starts_with('_') && context.in_library(where.file)) return call_intrinsic(context, expr);
  if ((name == "all" || name == "any") && context.scope->role == Role::Property && count == 1 &&
      expr.names[0].text.empty() && expr[1].kind == Expr::Comprehension)
    return check_quantifier(context, expr);
  if (name == "all" || name == "any" || ((name == "min" || name == "max") && has_key(expr)))
    return call_prelude_function(context, name, expr);
  if (name == "warn") {
    require_arguments(context, expr, name, 1);
    return make_node(Op::Warn, nullptr, where, expect(context, expr[1], string_type));
  }
  if (name == "sum" || name == "count" || ((name == "min" || name == "max") && count == 1))
    return check_reduction(context, expr, without_optional(hint));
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
  if (name == "between") return check_between(context, expr);
  if (std::ranges::count(primitives, name, &PrimitiveInfo::spelling) == 0) return {};

  require_arguments(context, expr, name, count);
  std::vector<Node> operands;
  for (std::size_t at = 1; at <= count; ++at) operands.push_back(check_value(context, expr[at]));
  if (name == "int" && count == 1 && is_enum(operands[0].type))
    return primitive(Primitive::SameInt, where, tag_of(std::move(operands[0])));
  const PrimitiveInfo& chosen = choose_overload(context, name, operands, without_optional(hint), where);
  return warn_if_coarse(
      context, {Op::Primitive, chosen.result(), where, static_cast<std::uint32_t>(chosen.id), std::move(operands)});
}

std::optional<Node> builtin_value(const ast::Name& name) {
  if (name.text == "now") return make_node(Op::Now, time_type, name.where);
  if (name.text == "elapsed") return make_node(Op::Elapsed, time_type, name.where);
  if (name.text == "remaining") return make_node(Op::Remaining, time_type, name.where);
  if (name.text == "tick") return int_literal(time_type, name.where, 1);
  if (name.text == "unlimited") return int_literal(int_type, name.where, std::numeric_limits<Int>::max());
  if (name.text == "pi") return literal(real_type, name.where, Value::of_real(std::numbers::pi));
  if (name.text == "infinity")
    return literal(real_type, name.where, Value::of_real(std::numeric_limits<double>::infinity()));
  return {};
}

}  // namespace devsc::checking
