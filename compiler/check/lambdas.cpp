#include "compiler/check/lambdas.h"

#include <algorithm>

#include "compiler/check/builtins.h"
#include "compiler/check/calls.h"
#include "compiler/check/context.h"
#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/inference.h"
#include "compiler/check/names.h"
#include "compiler/check/types.h"
#include "compiler/check/unknown_names.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {
namespace {

Type add_callable(Context& context, Type captures, Callable callable) {
  context.callables.emplace(captures, std::move(callable));
  return captures;
}

// Stands for a function parameter while a declaration is checked without a caller. It never runs.
Type unknown_function(Context& context, const Surroundings& around, const ast::Type& type) {
  Callable callable{reserve_function(context),
                    false,
                    {},
                    type.result.empty() ? nullptr : resolve_type_in(context, around, type.result[0])};
  for (const ast::Type& parameter : type.arguments)
    callable.parameters.push_back(resolve_type_in(context, around, parameter));
  Function& function = context.program[callable.function];
  function.result = callable.result;
  function.parameter_count = callable.parameters.size();
  for (const Type parameter : callable.parameters) function.locals.push_back({"", parameter});
  return add_callable(context, add_struct(context, "fn", {}, type.where), std::move(callable));
}

Node named_function(Context& context, const Global& global, const Expr& given, const std::vector<Type>& parameters,
                    std::optional<Type> result) {
  const Declaration& declared = *global.declaration;
  if (declared.parameters.size() != parameters.size())
    context.fail(given.where, Diag::FunctionExpected, counted(parameters.size(), "parameter"));
  Inference inference(context, {global.module}, &declared.type_parameters);
  for (std::size_t at = 0; at < parameters.size(); ++at)
    inference.learn(declared.parameters[at].type, parameters[at], Inference::Firm);
  if (declared.type && result) inference.learn(*declared.type, *result, Inference::Expected);
  if (const std::string* unknown = inference.first_unknown()) {
    context.fail(given.where, Diag::CannotInfer, fmt::format("what `{}` of `{}` is", *unknown, declared.name.text));
  }
  const Surroundings around = inference.surroundings();
  std::vector<Type> own;
  own.reserve(parameters.size());
  for (const ast::Parameter& parameter : declared.parameters)
    own.push_back(resolve_type_in(context, around, parameter.type));
  const FunctionId function = function_instance(context, around, declared, own, given.where);
  Type& type = context.lambdas[{&declared, nullptr, types_of(around.types)}];
  if (type == nullptr)
    type = add_callable(context, add_struct(context, "fn", {}, given.where),
                        {function, false, own, context.program[function].result});
  return make_node(Op::MakeStruct, type, given.where);
}

bool uses_component(Context& context, const Node& code) {
  bool uses = false;
  walk(code, [&](const Node& node) {
    const Callable* lambda = node.op == Op::MakeStruct ? callable_of(context, node.type) : nullptr;
    const FunctionId called = lambda != nullptr ? lambda->function : node.op == Op::Call ? node.callee() : FunctionId();
    uses = uses || node.op == Op::Self || (info(node.op).effects & ReadsFields) != 0 ||
           (called && context.program[called].owner);
  });
  return uses;
}

FunctionId define_lambda(Context& context, const Expr& expr, const Captures& captures, Type held,
                         const std::vector<Type>& parameters, std::optional<Type> result) {
  const Scope& outer = *context.scope;
  Surroundings around = outer;
  if (!captures.sees_model) around.model = nullptr;
  if (!captures.self) around.structure = nullptr;
  const FunctionId id = define_function(context, around, {"fn", expr.where}, [&] {
    context.scope->field_limit = outer.field_limit;
    context.scope->report_limit = outer.report_limit;
    if (captures.sees_model && outer.sees_children()) context.scope->role = within_expression(outer.role);
    bind_captures(context, captures, declare_parameter(context, {"", expr.where}, held));
    for (std::size_t at = 0; at < parameters.size(); ++at) declare_parameter(context, expr.names[at], parameters[at]);
    if (result == nullptr)
      return make_node(Op::Block, nullptr, expr.where, check_expression(context, expr[0], nullptr));
    Node body = result ? expect(context, expr[0], *result) : check_value(context, expr[0]);
    context.scope->body->function.result = body.type;
    return returning(std::move(body));
  });
  if (!uses_component(context, context.program[id].body)) context.program[id].owner = {};
  const std::uint32_t changes =
      ChangesTasks | Impure | (captures.sees_model ? WritesState | Emits | Keeps | Stops | Starts : 0);
  return restrict_effects(context, id, "a `fn(...) =>`", ~changes);
}

Node check_lambda(Context& context, const Expr& expr, const std::vector<Type>& parameters, std::optional<Type> result,
                  Receiver receiver) {
  if (expr.names.size() != parameters.size())
    context.fail(expr.where, Diag::FunctionExpected, counted(parameters.size(), "parameter"));
  refuse_duplicates(context, expr.names);
  Captures captures = find_captures(context, expr, receiver);

  // One type for all that agree, so that a recursive model which passes a lambda down has an end.
  std::vector<Type> key = types_of(context.scope->types);
  for (const std::vector<Type>& part : {parameters, types_of(captures.values), {result.value_or(nullptr)}}) {
    key.insert(key.end(), part.begin(), part.end());
  }
  Type& type = context.lambdas[{&expr, captures.sees_model ? context.scope->model : nullptr, std::move(key)}];
  if (type == nullptr) {
    const Type held = add_struct(context, "fn", captures.fields, expr.where);
    note_depth(context, held, types_of(captures.values), expr.where);
    const FunctionId function = define_lambda(context, expr, captures, held, parameters, result);
    type = add_callable(context, held, {function, true, parameters, context.program[function].result});
  }
  return {Op::MakeStruct, type, expr.where, 0, std::move(captures.values)};
}

}  // namespace

const Callable* callable_of(Context& context, Type type) {
  const auto found = context.callables.find(type);
  return found == context.callables.end() ? nullptr : &found->second;
}

std::vector<Type> parameter_types(Context& context, const Surroundings& around, const Declaration& declared) {
  std::vector<Type> types;
  for (const ast::Parameter& parameter : declared.parameters) {
    attempt([&] {
      const bool is_function = parameter.type.kind == ast::Type::Function;
      types.push_back(is_function ? unknown_function(context, around, parameter.type)
                                  : resolve_type_in(context, around, parameter.type));
    });
  }
  if (types.size() < declared.parameters.size()) throw Abandon();
  return types;
}

// A null among `parameters`, or no `result`, is a type that the caller has yet to infer.
Node function_argument(Context& context, const Expr& given, const std::vector<Type>& parameters,
                       std::optional<Type> result, Receiver receiver) {
  if (given.kind == Expr::Lambda) return check_lambda(context, given, parameters, result, receiver);
  const Module* module = given.kind == Expr::Member ? alias_of(context, given[0]) : nullptr;
  if (given.kind != Expr::Name && module == nullptr)
    context.fail(given.where, Diag::FunctionExpected, counted(parameters.size(), "parameter"));
  const ast::Name name = name_of(given);
  Node function;
  if (module == nullptr && names_value(context, name.text)) function = check_expression(context, given, nullptr);
  if (callable_of(context, function.type) == nullptr) {
    const Global global = find_global(context, name, {Declaration::Function}, module);
    if (global.declaration == nullptr && function.type == nullptr &&
        std::ranges::count(names_in_sight(context, Sought::Function, module), name.text) == 0)
      fail_unknown(context, name, Sought::Function, module);
    if (global.declaration == nullptr)
      context.fail(given.where, Diag::FunctionExpected, counted(parameters.size(), "parameter"));
    function = named_function(context, global, given, parameters, result);
  }
  const Callable& callable = *callable_of(context, function.type);
  if (callable.parameters.size() != parameters.size())
    context.fail(given.where, Diag::FunctionExpected, counted(parameters.size(), "parameter"));
  const auto describe = [](const std::vector<Type>& from, Type to) {
    std::string text;
    for (const Type type : from) text += (text.empty() ? "" : ", ") + std::string(type == nullptr ? "_" : type->name);
    return fmt::format("fn({}){}{}", text, to == nullptr ? "" : " -> ", to == nullptr ? "" : to->name);
  };
  const bool same = std::ranges::equal(parameters, callable.parameters,
                                       [](Type wanted, Type has) { return wanted == nullptr || wanted == has; });
  if (!same || result.value_or(callable.result) != callable.result) {
    context.fail(given.where, Diag::TypeMismatch, describe(parameters, result.value_or(callable.result)),
                 describe(callable.parameters, callable.result));
  }
  return function;
}

Node call_callable(Context& context, Node function, const Expr& expr) {
  const Callable& callable = *callable_of(context, function.type);
  require_arguments(context, expr, expr[0].text, callable.parameters.size());
  Node call = indexed(Op::Call, callable.result, expr.where, callable.function.index());
  if (callable.takes_captures) call.operands.push_back(std::move(function));
  for (std::size_t at = 0; at < callable.parameters.size(); ++at)
    call.operands.push_back(expect(context, expr[at + 1], callable.parameters[at]));
  return call;
}

}  // namespace devsc::checking
