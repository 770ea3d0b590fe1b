#include "compiler/check/containers.h"

#include "compiler/check/builtins.h"
#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/names.h"
#include "compiler/check/optionals.h"
#include "compiler/check/prelude.h"
#include "compiler/check/types.h"
#include "compiler/check/unknown_names.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {
namespace {

// The list or map, then an argument of each of `parameters`.
Node container_method(Context& context, Op op, Type result, std::uint32_t index, Node target, const Expr& call,
                      const std::vector<Type>& parameters) {
  require_arguments(context, call, call[0].names[0].text, parameters.size());
  Node node = indexed(op, result, call.where, index, std::move(target));
  for (const Type parameter : parameters)
    node.operands.push_back(expect(context, call[node.operands.size()], parameter));
  return node;
}

// A method of the prelude. `others` are those that the compiler has itself, for a suggestion.
Node written_method(Context& context, Node self, const Expr& call, std::vector<std::string> others) {
  const ast::Name& name = call[0].names[0];
  const Type type = self.type;
  if (!name.text.starts_with('_') || context.in_library(name.where.file)) {
    if (std::optional<Node> called = call_prelude_method(context, name.text, std::move(self), call)) {
      return std::move(*called);
    }
  }
  for (std::string& method : prelude_methods(context, type)) others.push_back(std::move(method));
  fail_no_member(context, type->name, "method", name, others);
}

// Moves the indices of a place into temporaries, so that it can be named twice.
void fix_indices(Context& context, Node& place, std::vector<Node>& statements) {
  if (!is_path(place)) return;
  fix_indices(context, place.operands[0], statements);
  if (place.op != Op::Member) place.operands[1] = declare_temporary(context, std::move(place.operands[1]), statements);
}

// The list is replaced only once all keys are known, so the key function may read it.
Node sort_by_key(Context& context, Node list, const Expr& call) {
  Node block = make_node(Op::Block, nullptr, call.where);
  fix_indices(context, list, block.operands);
  Node sorted = *call_prelude_method(context, "_sorted", list, call);
  block.operands.push_back(make_node(Op::Assign, nullptr, call.where, std::move(list), std::move(sorted)));
  return block;
}

}  // namespace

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
  if (name.text == "sort" && !expr.names.empty()) return sort_by_key(context, std::move(list), expr);
  if (name.text == "sort") {
    require_ordered(context, element, expr.where);
    return as(Op::Sort, nullptr, {});
  }
  return written_method(
      context, std::move(list), expr,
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

Node string_method(Context& context, Node string, const Expr& expr) {
  if (expr[0].names[0].text != "len") return written_method(context, std::move(string), expr, {"len"});
  return container_method(context, Op::Length, int_type, 0, std::move(string), expr, {});
}

Node check_slice(Context& context, const Expr& expr, Type hint) {
  std::vector<Node> operands;
  operands.push_back(check_value(context, expr[0], is(hint, Kind::List) ? hint : nullptr));
  const Type type = operands[0].type;
  if (type != string_type && !is(type, Kind::List)) {
    Diagnostic& unsuited = context.error(expr.where, Diag::BadOperands, "[..]", fmt::format("`{}`", type->name));
    if (is_optional(type)) advise_on_optional(unsuited);
    throw Abandon();
  }
  operands.push_back(expect(context, expr[1], int_type));
  operands.push_back(expect(context, expr[2], int_type));
  if (type != string_type) return apply_prelude_method(context, "_slice", std::move(operands), expr.where);
  return {Op::Text, string_type, expr.where, static_cast<std::uint32_t>(TextOperation::Cut), std::move(operands)};
}

}  // namespace devsc::checking
