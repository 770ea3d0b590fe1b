// Binds a call's arguments to the parameters of a function, a struct or a model.
#include <algorithm>

#include "compiler/check/inference.h"

namespace devsc {

// The argument of each parameter; null where there is none.
std::vector<const ast::Expr*> Checker::match_arguments(const Callee& callee, const Expr& call) {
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
        fail_no_member(callee.name, "parameter or field", label, names);
      }
      refuse_private(label, parameters[parameter].name.where);
      if (given[parameter] != nullptr) fail(label.where, Diag::ArgumentTwice, label.text);
    } else if (named) {
      fail(call[at + 1].where, Diag::ArgumentOrder);
    } else if (at >= parameters.size()) {
      fail(call[at + 1].where, Diag::ArgumentCount, callee.name, counted(parameters.size(), "argument"),
           call.names.size());
    } else if (callee.fill && !callee.is_model) {
      refuse_private({parameters[at].name.text, call[at + 1].where}, parameters[at].name.where);
    }
    given[parameter] = &call[at + 1];
  }
  for (std::size_t parameter = 0; parameter < parameters.size(); ++parameter) {
    if (given[parameter] != nullptr || parameters[parameter].fallback || callee.fill) continue;
    error(call.where, Diag::MissingArgument, callee.name, parameters[parameter].name.text)
        .note(parameters[parameter].name.where, "it is declared here");
    throw Abandon();
  }
  return given;
}

Node Checker::check_argument(const Expr& given, const ast::Type& type, Inference& inference) {
  if (type.kind != ast::Type::Function) {
    // The guess is a hint only where one is needed, so that a real does not spread from one argument to the others.
    const bool wants_hint = needs_hint(given) || given.kind == Expr::Call;
    const Type fixed = inference.resolve(type, Inference::Written);
    Node node = value(given, fixed != nullptr || !wants_hint
                                 ? fixed
                                 : inference.resolve(type, needs_hint(given) ? Inference::Open : Inference::Expected));
    inference.learn(type, node.type, is_open(node) ? Inference::Open : Inference::Firm);
    return node;
  }
  std::vector<Type> parameters;
  for (const ast::Type& parameter : type.arguments) {
    parameters.push_back(inference.resolve(parameter, Inference::Open));
    if (parameters.back() == nullptr && given.kind == Expr::Lambda) {
      fail(given.where, Diag::CannotInfer, "the types of this function's parameters");
    }
  }
  std::optional<Type> result = nullptr;
  if (!type.result.empty()) {
    const Type known = inference.resolve(type.result[0], Inference::Expected);
    result = known == nullptr ? std::nullopt : std::optional(known);
  }
  Node function = function_argument(given, parameters, result);
  const BoundLambda& closure = *closure_of(function.type);
  for (std::size_t at = 0; at < parameters.size(); ++at)
    inference.learn(type.arguments[at], closure.parameters[at], Inference::Firm);
  if (!type.result.empty()) {
    if (closure.result == nullptr) fail(given.where, Diag::NoValue);
    inference.learn(type.result[0], closure.result, Inference::Firm);
  }
  return function;
}

// A default is checked anew at each call: in the caller's function, but with the callee's names.
Node Checker::default_argument(const Callee& callee, std::size_t parameter, const std::vector<Node>& earlier) {
  const ast::Parameter& declared = (*callee.parameters)[parameter];
  if (!declared.fallback) return callee.fill(parameter);
  Surroundings around = callee.around;
  if (around.model != scope_->model) around.model = nullptr;
  const StructInstance* structure = std::exchange(around.structure, nullptr);
  const std::uint32_t field_limit = scope_->field_limit;
  const Entered entered(scope_, around, scope_->body);
  scope_->field_limit = field_limit;
  // There is no struct at hand yet, but its members still hide the file's names.
  if (structure != nullptr) {
    for (const Declaration& member : structure->declaration->members)
      scope_->bind(member.name.text,
                   {.kind = Binding::Uncaptured, .is_function = member.kind == Declaration::Function});
  }
  for (std::size_t at = 0; at < parameter; ++at) {
    scope_->bind((*callee.parameters)[at].name.text, {.node = earlier[at], .capturable = true});
  }
  if (!open_defaults_.insert(&declared).second) fail(declared.fallback->where, Diag::Circular, declared.name.text);
  Node node;
  const bool checked = attempt([&] {
    Inference settled(*this, around, nullptr);
    node = check_argument(*declared.fallback, declared.type, settled);
    if (declared.type.kind != ast::Type::Function) node = convert(std::move(node), resolve(declared.type));
  });
  open_defaults_.erase(&declared);
  if (!checked) throw Abandon();
  return node;
}

// Leaves the inferred type arguments in `callee.around`.
Checker::Arguments Checker::bind_arguments(Callee& callee, const Expr& call, Type hint) {
  const std::vector<ast::Parameter>& parameters = *callee.parameters;
  const std::vector<const Expr*> given = match_arguments(callee, call);
  std::vector<std::size_t> written_order;
  for (std::size_t parameter = 0; parameter < given.size(); ++parameter) {
    if (given[parameter] != nullptr) written_order.push_back(parameter);
  }
  const bool in_order =
      std::ranges::is_sorted(written_order, {}, [&](std::size_t parameter) { return given[parameter]; });
  std::ranges::sort(written_order, {}, [&](std::size_t parameter) { return given[parameter]; });

  Inference inference(*this, callee.around, callee.type_parameters);
  if (callee.result != nullptr) inference.learn(*callee.result, hint, Inference::Expected);
  Arguments bound{{}, std::vector<Node>(parameters.size())};
  // First those that bring their own type, then those that need to be told it, and lambdas last.
  const auto turn = [&](std::size_t parameter) {
    return given[parameter]->kind == Expr::Lambda                   ? 3
           : parameters[parameter].type.kind == ast::Type::Function ? 2
           : needs_hint(*given[parameter])                          ? 1
                                                                    : 0;
  };
  std::vector<std::size_t> checking_order = written_order;
  std::ranges::stable_sort(checking_order, {}, turn);
  for (const std::size_t parameter : checking_order) {
    bound.values[parameter] = check_argument(*given[parameter], parameters[parameter].type, inference);
  }
  if (const std::string* unknown = inference.first_unknown()) {
    fail(call.where, Diag::CannotInfer, fmt::format("what `{}` of `{}` is", *unknown, callee.name));
  }
  callee.around = inference.surroundings();

  const bool uses_defaults = std::ranges::any_of(parameters, [&](const ast::Parameter& parameter) {
    return parameter.fallback && given[&parameter - parameters.data()] == nullptr;
  });
  const auto settle = [&](std::size_t parameter) {
    const ast::Parameter& declared = parameters[parameter];
    Node& argument = bound.values[parameter];
    if (declared.is_const) require_constant(argument, fmt::format("the `const` parameter `{}`", declared.name.text));
    if (callee.wrap) argument = callee.wrap(parameter, std::move(argument));
    if (in_order && !uses_defaults) return;
    argument = declare_temporary(std::move(argument), bound.prelude);
    const bool captures_nothing = declared.type.kind == ast::Type::Function && argument.type->fields.size == 0;
    if (callee.is_model && !declared.is_const && !captures_nothing)
      scope_->body->varying[argument.index] = declared.name.text;
  };
  for (const std::size_t parameter : written_order) {
    const ast::Type& type = parameters[parameter].type;
    if (type.kind != ast::Type::Function) {
      bound.values[parameter] = convert(std::move(bound.values[parameter]), resolve_in(callee.around, type));
    }
    settle(parameter);
  }
  for (std::size_t parameter = 0; parameter < parameters.size(); ++parameter) {
    if (given[parameter] != nullptr) continue;
    bound.values[parameter] = default_argument(callee, parameter, bound.values);
    settle(parameter);
  }
  return bound;
}

// Checks the defaults of a declaration that may never be called without them.
void Checker::check_defaults(const Surroundings& around, const Declaration& declared,
                             const std::vector<Type>& parameters) {
  std::vector<ast::Name> names;
  names.reserve(parameters.size());
  for (const ast::Parameter& parameter : declared.parameters) names.push_back(parameter.name);
  refuse_duplicates(names);
  const FunctionId defaults = define(around, declared.name, [&] {
    const Callee callee{declared.name.text, around, &declared.parameters};
    std::vector<Node> earlier;
    Node all;
    for (const ast::Parameter& parameter : declared.parameters) {
      if (parameter.is_const && !declared.is_model())
        error(parameter.name.where, Diag::Misplaced, "only a model's parameter can be `const`");
      attempt([&] {
        if (!parameter.fallback) return;
        all.operands.push_back(default_argument(callee, earlier.size(), earlier));
        if (parameter.is_const)
          require_constant(all.operands.back(), fmt::format("the `const` parameter `{}`", parameter.name.text));
      });
      earlier.push_back(new_local(parameter.name.text, parameters[earlier.size()], parameter.name.where));
      if (!parameter.is_const && parameter.type.kind != ast::Type::Function)
        scope_->body->varying[earlier.back().index] = parameter.name.text;
    }
    return all;
  });
  if (declared.is_model()) oblige(defaults, "an argument of a model");
}

}  // namespace devsc
