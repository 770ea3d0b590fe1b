#include "compiler/check/arguments.h"

#include <algorithm>

#include "compiler/check/context.h"
#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/inference.h"
#include "compiler/check/lambdas.h"
#include "compiler/check/model_arguments.h"
#include "compiler/check/names.h"
#include "compiler/check/types.h"
#include "compiler/check/unknown_names.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {
namespace {

// The argument of each parameter; null where there is none.
std::vector<const ast::Expr*> match_arguments(Context& context, const Callee& callee, const Expr& call) {
  const std::vector<ast::Parameter>& parameters = *callee.parameters;
  std::vector<const Expr*> given(parameters.size());
  bool named = false;
  for (std::size_t at = 0; at < call.names.size(); ++at) {
    const ast::Name& label = call.names[at];
    std::size_t parameter = at;
    if (!label.text.empty()) {
      named = true;
      parameter = std::ranges::find(parameters, label.text, [](const auto& each) { return each.name.text; }) -
                  parameters.begin();
      if (parameter == parameters.size()) {
        std::vector<std::string> names;
        names.reserve(parameters.size());
        for (const ast::Parameter& each : parameters) names.push_back(each.name.text);
        fail_no_member(context, callee.name, "parameter or field", label, names);
      }
      context.note_reference(label.where, parameters[parameter].name.where);
      refuse_private(context, label, parameters[parameter].name.where);
      if (given[parameter] != nullptr) context.fail(label.where, Diag::ArgumentTwice, label.text);
    } else if (named) {
      context.fail(call[at + 1].where, Diag::ArgumentOrder);
    } else if (at >= parameters.size()) {
      context.fail(call[at + 1].where, Diag::ArgumentCount, callee.name, counted(parameters.size(), "argument"),
                   call.names.size());
    } else if (callee.fill && !callee.is_model) {
      refuse_private(context, {parameters[at].name.text, call[at + 1].where}, parameters[at].name.where);
    }
    given[parameter] = &call[at + 1];
  }
  for (std::size_t parameter = 0; parameter < parameters.size(); ++parameter) {
    if (given[parameter] != nullptr || parameters[parameter].fallback || callee.fill) continue;
    context.error(call.where, Diag::MissingArgument, callee.name, parameters[parameter].name.text)
        .note(parameters[parameter].name.where, "it is declared here");
    throw Abandon();
  }
  return given;
}

Receiver receiver_of(const Callee& callee) { return callee.is_model ? Receiver::Component : Receiver::Call; }

Node check_argument(Context& context, const Expr& given, const ast::Type& type, Inference& inference,
                    Receiver receiver) {
  if (type.kind != ast::Type::Function) {
    // The guess is a hint only where one is needed, so that a real does not spread from one argument to the others.
    const bool needy = needs_hint(context, given);
    const bool wants_hint = needy || given.kind == Expr::Call;
    const Type fixed = inference.resolve(type, Inference::Written);
    Node node = check_value(context, given,
                            fixed != nullptr || !wants_hint
                                ? fixed
                                : inference.resolve(type, needy ? Inference::Open : Inference::Expected));
    inference.learn(type, node.type, is_open(node) ? Inference::Open : Inference::Firm);
    return node;
  }
  std::vector<Type> parameters;
  for (const ast::Type& parameter : type.arguments) {
    parameters.push_back(inference.resolve(parameter, Inference::Open));
    if (parameters.back() == nullptr && given.kind == Expr::Lambda) {
      context.fail(given.where, Diag::CannotInfer, "the types of this function's parameters");
    }
  }
  std::optional<Type> result = nullptr;
  if (!type.result.empty()) {
    const Type known = inference.resolve(type.result[0], Inference::Expected);
    result = known == nullptr ? std::nullopt : std::optional(known);
  }
  Node function;
  const auto check = [&] { function = function_argument(context, given, parameters, result, receiver); };
  // What the call's surroundings expect is only a hint, as in `count <= first(fn() => 0.5)`.
  const bool is_hinted = result && *result != nullptr && inference.resolve(type.result[0], Inference::Firm) == nullptr;
  if (is_hinted && try_out(context, check)) result.reset();
  if (!is_hinted || !result) check();
  if (const Type given_result = callable_of(context, function.type)->result;
      !result && type.result[0].kind == ast::Type::Optional && given_result != nullptr && !is_optional(given_result)) {
    function = function_argument(context, given, parameters, optional_of(context, given_result, given.where), receiver);
  }
  const Callable& callable = *callable_of(context, function.type);
  for (std::size_t at = 0; at < parameters.size(); ++at)
    inference.learn(type.arguments[at], callable.parameters[at], Inference::Firm);
  if (!type.result.empty()) {
    if (callable.result == nullptr) context.fail(given.where, Diag::NoValue);
    inference.learn(type.result[0], callable.result, Inference::Firm);
  }
  return function;
}

// In the caller's function, but with the callee's names.
Node inline_default(Context& context, const Callee& callee, std::size_t parameter, const std::vector<Node>& earlier) {
  const ast::Parameter& declared = (*callee.parameters)[parameter];
  Surroundings around = callee.around;
  if (around.model != context.scope->model) around.model = nullptr;
  const StructInstance* structure = std::exchange(around.structure, nullptr);
  const std::uint32_t field_limit = context.scope->field_limit;
  const Entered entered(context, around, context.scope->body);
  context.scope->field_limit = field_limit;
  // There is no struct at hand yet, but its members still hide the file's names.
  if (structure != nullptr) {
    for (const Declaration& member : structure->declaration->members)
      context.scope->bind(member.name.text,
                          {.kind = Binding::Uncaptured, .is_function = member.kind == Declaration::Function});
  }
  for (std::size_t at = 0; at < parameter; ++at) {
    context.scope->bind((*callee.parameters)[at].name.text, {.node = earlier[at], .capturable = true});
  }
  if (!context.open_defaults.insert(&declared).second)
    context.fail(declared.fallback->where, Diag::Circular, declared.name.text);
  Node node;
  const bool checked = attempt([&] {
    if (takes_model(context, around, declared)) {
      node = model_argument(context, *declared.fallback);
      return;
    }
    Inference settled(context, around, nullptr);
    node = check_argument(context, *declared.fallback, declared.type, settled, receiver_of(callee));
    if (declared.type.kind != ast::Type::Function)
      node = convert(context, std::move(node), resolve_type(context, declared.type));
  });
  context.open_defaults.erase(&declared);
  if (!checked) throw Abandon();
  return node;
}

// A default is checked anew at each call. But one that is met inside another becomes a function, made once, since
// the copies of each level would multiply those of the next.
Node default_argument(Context& context, const Callee& callee, std::size_t parameter, const std::vector<Node>& earlier) {
  const ast::Parameter& declared = (*callee.parameters)[parameter];
  if (!declared.fallback) return callee.fill(parameter);
  const bool is_simple = declared.fallback->operands.empty() || declared.type.kind == ast::Type::Function ||
                         takes_model(context, callee.around, declared);
  if (context.open_defaults.empty() || is_simple) return inline_default(context, callee, parameter, earlier);

  std::vector<Node> arguments(earlier.begin(), earlier.begin() + static_cast<std::ptrdiff_t>(parameter));
  Surroundings around = callee.around;
  if (around.model != context.scope->model) around.model = nullptr;
  std::vector<Type> types = types_of(around.types);
  for (const Node& argument : arguments) types.push_back(argument.type);
  FunctionId& function = context.defaults[{&declared, around.model, std::move(types)}];
  if (!function) {
    function = define_function(context, around, {callee.name, declared.name.where}, [&] {
      std::vector<Node> parameters;
      parameters.reserve(arguments.size());
      for (const Node& argument : arguments) parameters.push_back(declare_parameter(context, {}, argument.type));
      Node value = inline_default(context, callee, parameter, parameters);
      context.scope->body->function.result = value.type;
      return returning(std::move(value));
    });
  }
  return {Op::Call, context.program[function].result, declared.fallback->where, function.index(), std::move(arguments)};
}

}  // namespace

// Leaves the inferred type arguments in `callee.around`.
Arguments bind_arguments(Context& context, Callee& callee, const Expr& call, Type hint) {
  const std::vector<ast::Parameter>& parameters = *callee.parameters;
  const std::vector<const Expr*> given = match_arguments(context, callee, call);
  std::vector<std::size_t> written_order;
  for (std::size_t parameter = 0; parameter < given.size(); ++parameter) {
    if (given[parameter] != nullptr) written_order.push_back(parameter);
  }
  const bool in_order =
      std::ranges::is_sorted(written_order, {}, [&](std::size_t parameter) { return given[parameter]; });
  std::ranges::sort(written_order, {}, [&](std::size_t parameter) { return given[parameter]; });

  Inference inference(context, callee.around, callee.type_parameters);
  if (callee.result != nullptr) inference.learn(*callee.result, hint, Inference::Expected);
  Arguments bound{{}, std::vector<Node>(parameters.size())};
  // First those that bring their own type, then those that need to be told it, and lambdas last.
  const auto turn = [&](std::size_t parameter) {
    return given[parameter]->kind == Expr::Lambda                   ? 3
           : parameters[parameter].type.kind == ast::Type::Function ? 2
           : needs_hint(context, *given[parameter])                 ? 1
                                                                    : 0;
  };
  std::vector<std::size_t> checking_order = written_order;
  std::ranges::stable_sort(checking_order, {}, turn);
  for (const std::size_t parameter : checking_order) {
    bound.values[parameter] =
        takes_model(context, callee.around, parameters[parameter])
            ? model_argument(context, *given[parameter])
            : check_argument(context, *given[parameter], parameters[parameter].type, inference, receiver_of(callee));
  }
  if (const std::string* unknown = inference.first_unknown()) {
    context.fail(call.where, Diag::CannotInfer, fmt::format("what `{}` of `{}` is", *unknown, callee.name));
  }
  callee.around = inference.surroundings();

  const bool uses_defaults = std::ranges::any_of(parameters, [&](const ast::Parameter& parameter) {
    return parameter.fallback && given[&parameter - parameters.data()] == nullptr;
  });
  const auto settle = [&](std::size_t parameter) {
    const ast::Parameter& declared = parameters[parameter];
    Node& argument = bound.values[parameter];
    if (declared.is_const)
      require_constant(context, argument, fmt::format("the `const` parameter `{}`", declared.name.text));
    if (callee.wrap) argument = callee.wrap(parameter, std::move(argument));
    // A function stays in its place, so that a call that waits can take its captures afresh.
    const bool stays = declared.type.kind == ast::Type::Function && !callee.is_model;
    if (stays || (in_order && !uses_defaults)) return;
    argument = declare_temporary(context, std::move(argument), bound.prelude);
    const bool captures_nothing = declared.type.kind == ast::Type::Function && argument.type->fields.size == 0;
    if (callee.is_model && !declared.is_const && !captures_nothing)
      context.scope->body->varying[argument.index] = declared.name.text;
  };
  for (const std::size_t parameter : written_order) {
    const ast::Type& type = parameters[parameter].type;
    if (type.kind != ast::Type::Function && !takes_model(context, callee.around, parameters[parameter])) {
      bound.values[parameter] =
          convert(context, std::move(bound.values[parameter]), resolve_type_in(context, callee.around, type));
    }
    settle(parameter);
  }
  for (std::size_t parameter = 0; parameter < parameters.size(); ++parameter) {
    if (given[parameter] != nullptr) continue;
    bound.values[parameter] = default_argument(context, callee, parameter, bound.values);
    settle(parameter);
  }
  return bound;
}

// Checks the defaults of a declaration that may never be called without them.
void check_defaults(Context& context, const Surroundings& around, const Declaration& declared,
                    const std::vector<Type>& parameters) {
  std::vector<ast::Name> names;
  names.reserve(parameters.size());
  for (const ast::Parameter& parameter : declared.parameters) names.push_back(parameter.name);
  refuse_duplicates(context, names);
  const FunctionId defaults = define_function(context, around, declared.name, [&] {
    const Callee callee{declared.name.text, around, &declared.parameters};
    std::vector<Node> earlier;
    Node all;
    for (const ast::Parameter& parameter : declared.parameters) {
      if (parameter.is_const && !declared.is_model()) context.error(parameter.name.where, Diag::ConstParameter);
      attempt([&] {
        if (!parameter.fallback) return;
        all.operands.push_back(default_argument(context, callee, earlier.size(), earlier));
        if (parameter.is_const)
          require_constant(context, all.operands.back(),
                           fmt::format("the `const` parameter `{}`", parameter.name.text));
      });
      earlier.push_back(new_local(context, parameter.name.text, parameters[earlier.size()], parameter.name.where));
      if (!parameter.is_const && parameter.type.kind != ast::Type::Function)
        context.scope->body->varying[earlier.back().index] = parameter.name.text;
    }
    return all;
  });
  if (declared.is_model()) restrict_effects(context, defaults, "an argument of a model");
}

}  // namespace devsc::checking
