// The built-in functions, and the methods of lists and maps.
#include <algorithm>
#include <filesystem>

#include "compiler/check/checker.h"

namespace devsc {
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

}  // namespace

void Checker::require_arguments(const Expr& call, const std::string& name, std::size_t count) {
  if (call.names.size() != count)
    fail(call.where, Diag::ArgumentCount, name, counted(count, "argument"), call.names.size());
  const auto known = argument_names.find(name);
  for (std::size_t at = 0; at < count; ++at) {
    const ast::Name& label = call.names[at];
    const bool in_place = known != argument_names.end() && at < known->second.size() && known->second[at] == label.text;
    if (!label.text.empty() && !in_place)
      fail(label.where, Diag::Misplaced, fmt::format("`{}` takes its arguments by position", name));
  }
}

std::optional<Node> Checker::call_builtin(const Expr& expr, Type hint) {
  const std::string& name = expr[0].text;
  const std::size_t count = expr.names.size();
  const Location where = expr.where;
  if (name == "load" || name == "@") return load(expr, hint);
  if (name == "sum" || name == "count" || ((name == "min" || name == "max") && count == 1)) return reduce(expr, hint);
  if (name == "print" || name == "str") {
    require_arguments(expr, name, name == "str" ? 1 : count);
    Node print = make(Op::Print, nullptr, where);
    for (std::size_t at = 1; at <= count; ++at) {
      Node shown = value(expr[at]);
      print.operands.push_back(make(Op::Str, string_type, where, std::move(shown)));
    }
    return name == "str" ? std::move(print.operands[0]) : std::move(print);
  }
  if (name == "seconds") {
    require_arguments(expr, name, 1);
    return primitive(Primitive::DivideTimeTime, where, expect(expr[1], time_type),
                     whole(time_type, where, devs::ticks_per_second(program_.decimals)));
  }
  if (name == "discrete") {
    require_arguments(expr, name, 1);
    return make(Op::Discrete, int_type, where, expect(expr[1], list_of(real_type, where)));
  }
  if (name == "choose" && count == 1) {
    require_arguments(expr, name, 1);
    Node options = value(expr[1], hint == nullptr ? nullptr : list_of(hint, where));
    if (!is(options.type, Kind::List)) fail(where, Diag::BadOperands, name, fmt::format("`{}`", options.type->name));
    const Type element = options.type->element;
    return make(Op::ChooseFrom, element, where, std::move(options));
  }
  if (name == "between") {
    require_arguments(expr, name, 2);
    if (!scope_->lifetime_results.contains(&expr)) {
      fail(where, Diag::Misplaced,
           "`between` stands only as the result of `ta`, or as an arm of a `?:` or `match` that is");
    }
    Node lo = expect(expr[1], time_type);
    return make(Op::Between, time_type, where, std::move(lo), expect(expr[2], time_type));
  }
  if (std::ranges::count(primitives, name, &PrimitiveInfo::spelling) == 0) return {};

  require_arguments(expr, name, count);
  std::vector<Node> operands;
  for (std::size_t at = 1; at <= count; ++at) operands.push_back(value(expr[at]));
  if (name == "int" && count == 1 && is(operands[0].type, Kind::Enum))
    return primitive(Primitive::SameInt, where, std::move(operands[0]));
  const PrimitiveInfo& chosen = overload(name, operands, hint, where);
  return Node{Op::Primitive, chosen.result(), where, static_cast<std::uint32_t>(chosen.id), std::move(operands)};
}

// sum, count, min and max. Summing or counting a comprehension makes no list.
Node Checker::reduce(const Expr& expr, Type hint) {
  const std::string& name = expr[0].text;
  const Location where = expr.where;
  require_arguments(expr, name, 1);
  const auto step = [&](Type element) {
    if (name == "count" ? element != bool_type : element != int_type && element != real_type && element != time_type) {
      fail(where, Diag::BadOperands, name, fmt::format("a list of `{}`", element->name));
    }
    std::vector<Node> pair(2, make(Op::Zero, name == "count" ? int_type : element, where));
    return overload(name == "sum" || name == "count" ? "+" : name, pair, nullptr, where).id;
  };
  const auto zero = [&](Type element) {
    return literal(info(step(element)).result(), where, element == real_type ? Value::of_real(0) : Value());
  };
  const auto add = [&](Node total, Node element) {
    const Primitive adding = step(element.type);
    if (name == "count")
      element = make(Op::If, int_type, where, std::move(element), whole(int_type, where, 1), whole(int_type, where, 0));
    return indexed(Op::Update, nullptr, where, adding, std::move(total), std::move(element));
  };
  const bool empty_literal = expr[1].kind == Expr::List && expr[1].operands.empty();
  const Type element_hint = name == "count" ? bool_type : hint == time_type ? hint : empty_literal ? int_type : nullptr;
  if (expr[1].kind == Expr::Comprehension && (name == "sum" || name == "count"))
    return accumulate(expr[1], element_hint, zero, add);

  Node list = value(expr[1], element_hint == nullptr ? nullptr : list_of(element_hint, where));
  if (!is(list.type, Kind::List)) fail(where, Diag::BadOperands, name, fmt::format("`{}`", list.type->name));
  const Type element = list.type->element;
  if (name != "count")
    return indexed(name == "sum" ? Op::Sum : Op::Extreme, element, where, step(element), std::move(list));
  std::vector<Node> statements;
  const Node total = declare_temporary(zero(element), statements, true);
  const Node each = new_local("", element, where);
  statements.push_back(indexed(Op::ForEach, nullptr, where, each.index, std::move(list), add(total, each)));
  return after(std::move(statements), total);
}

// The data becomes a constant of its own, so that it is read once, at compile time.
Node Checker::load(const Expr& expr, Type hint) {
  require_arguments(expr, "load", 1);
  if (expr[1].kind != Expr::String)
    fail(expr[1].where, Diag::Misplaced, "`load` takes its file's path as a string in quotes");
  if (hint == nullptr) fail(expr.where, Diag::CannotInfer, "what this file holds");
  const SourceFile& source = (*program_.sources)[expr.where.file];
  const std::string path = source.origin == Origin::Disk
                               ? (std::filesystem::path(source.name).parent_path() / expr[1].text).string()
                               : expr[1].text;
  if (std::ranges::count(program_.files, path) == 0) program_.files.push_back(path);
  const auto [entry, fresh] = loads_.try_emplace({path, hint}, program_.constants.size());
  if (fresh) {
    const FunctionId reader = define({scope_->module}, {"load", expr.where}, [&] {
      scope_->body->function.result = hint;
      return returning({.op = Op::Load, .type = hint, .where = expr.where, .value = Value::of_string(path)});
    });
    program_.constants.push_back({path, hint, reader});
  }
  return indexed(Op::Constant, hint, expr.where, entry->second);
}

// The list or map, then an argument of each of `parameters`.
Node Checker::method(Op op, Type result, std::uint32_t index, Node target, const Expr& call,
                     const std::vector<Type>& parameters) {
  require_arguments(call, call[0].names[0].text, parameters.size());
  Node node = indexed(op, result, call.where, index, std::move(target));
  for (const Type parameter : parameters) node.operands.push_back(expect(call[node.operands.size()], parameter));
  return node;
}

Node Checker::list_method(Node list, const Expr& expr) {
  const ast::Name& name = expr[0].names[0];
  const Type element = list.type->element;
  const auto as = [&](Op op, Type result, const std::vector<Type>& parameters, std::uint32_t end = 0) {
    return method(op, result, end, std::move(list), expr, parameters);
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
    require_ordered(element, expr.where);
    return as(Op::Sort, nullptr, {});
  }
  fail_no_member(
      list.type->name, "method", name,
      {"len", "empty", "contains", "push", "push_front", "pop", "pop_front", "insert", "remove", "clear", "sort"});
}

Node Checker::map_method(Node map, const Expr& expr) {
  const ast::Name& name = expr[0].names[0];
  const Type key = map.type->key;
  const Type element = map.type->element;
  const auto as = [&](Op op, Type result, const std::vector<Type>& parameters, std::uint32_t end = 0) {
    return method(op, result, end, std::move(map), expr, parameters);
  };
  if (name.text == "len") return as(Op::Length, int_type, {});
  if (name.text == "empty") return is_empty(as(Op::Length, int_type, {}));
  if (name.text == "contains") return as(Op::Contains, bool_type, {key});
  if (name.text == "get") return as(Op::Get, element, {key, element});
  if (name.text == "first_key") return as(Op::EndKey, key, {});
  if (name.text == "last_key") return as(Op::EndKey, key, {}, 1);
  if (name.text == "keys") return as(Op::Keys, list_of(key, expr.where), {});
  if (name.text == "values") return as(Op::Values, list_of(element, expr.where), {});
  if (name.text == "remove") return as(Op::Remove, element, {key});
  if (name.text == "clear") return as(Op::Clear, nullptr, {});
  fail_no_member(map.type->name, "method", name,
                 {"len", "empty", "contains", "get", "first_key", "last_key", "keys", "values", "remove", "clear"});
}

}  // namespace devsc
