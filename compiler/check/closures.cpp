// Functions as arguments. Each becomes a struct of what it captures, whose type says which code to call, so whatever
// takes one is compiled once for each.
#include <algorithm>

#include "compiler/check/inference.h"

namespace devsc {

using Member = ModelInstance::Member;

const BoundLambda* Checker::closure_of(Type type) const {
  const auto found = closures_.find(type);
  return found == closures_.end() ? nullptr : &found->second;
}

Type Checker::add_closure(Type captures, BoundLambda closure) {
  closures_.emplace(captures, std::move(closure));
  return captures;
}

void Checker::collect_names(const Expr& expr, std::map<std::string, Location>& names) {
  if (expr.kind == Expr::Name) names.emplace(expr.text, expr.where);
  if (expr.kind != Expr::Comprehension) {
    for (const Expr& operand : expr.operands) collect_names(operand, names);
    return;
  }
  // Its own variable is bound everywhere but in its source.
  std::map<std::string, Location> inner;
  for (const Expr& operand : expr.operands) collect_names(operand, &operand == &expr[1] ? names : inner);
  inner.erase(expr.names[0].text);
  names.merge(inner);
}

// Stands for a function parameter while a declaration is checked without a caller. It never runs.
Type Checker::unknown_function(const Surroundings& around, const ast::Type& type) {
  BoundLambda closure{reserve_function(), false, {}, type.result.empty() ? nullptr : resolve_in(around, type.result[0])};
  for (const ast::Type& parameter : type.arguments) closure.parameters.push_back(resolve_in(around, parameter));
  program_[closure.function].result = closure.result;
  return add_closure(add_struct("fn", {}, type.where), std::move(closure));
}

std::vector<Type> Checker::parameter_types(const Surroundings& around, const Declaration& declared) {
  std::vector<Type> types;
  for (const ast::Parameter& parameter : declared.parameters) {
    attempt([&] {
      const bool is_function = parameter.type.kind == ast::Type::Function;
      types.push_back(is_function ? unknown_function(around, parameter.type) : resolve_in(around, parameter.type));
    });
  }
  if (types.size() < declared.parameters.size()) throw Abandon();
  return types;
}

// A null among `parameters`, or no `result`, is a type that the caller has yet to infer.
Node Checker::function_argument(const Expr& given, const std::vector<Type>& parameters, std::optional<Type> result) {
  if (given.kind == Expr::Lambda) return lambda(given, parameters, result);
  const Module* module = given.kind == Expr::Member ? alias_of(given[0]) : nullptr;
  if (given.kind != Expr::Name && module == nullptr)
    fail(given.where, Diag::FunctionExpected, counted(parameters.size(), "parameter"));
  const ast::Name name = name_of(given);
  Node function;
  if (module == nullptr && names_value(name.text)) function = expression(given, nullptr);
  if (closure_of(function.type) == nullptr) {
    const Global global = find_global(name, {Declaration::Function}, module);
    if (global.declaration == nullptr && function.type == nullptr &&
        std::ranges::count(candidates(Sought::Function, module), name.text) == 0)
      fail_unknown(name, Sought::Function, module);
    if (global.declaration == nullptr)
      fail(given.where, Diag::FunctionExpected, counted(parameters.size(), "parameter"));
    function = named_function(global, given, parameters, result);
  }
  const BoundLambda& closure = *closure_of(function.type);
  if (closure.parameters.size() != parameters.size())
    fail(given.where, Diag::FunctionExpected, counted(parameters.size(), "parameter"));
  const auto describe = [](const std::vector<Type>& from, Type to) {
    std::string text;
    for (const Type type : from) text += (text.empty() ? "" : ", ") + std::string(type == nullptr ? "_" : type->name);
    return fmt::format("fn({}){}{}", text, to == nullptr ? "" : " -> ", to == nullptr ? "" : to->name);
  };
  const bool same = std::ranges::equal(parameters, closure.parameters,
                                       [](Type wanted, Type has) { return wanted == nullptr || wanted == has; });
  if (!same || result.value_or(closure.result) != closure.result) {
    fail(given.where, Diag::TypeMismatch, describe(parameters, result.value_or(closure.result)),
         describe(closure.parameters, closure.result));
  }
  return function;
}

Node Checker::named_function(const Global& global, const Expr& given, const std::vector<Type>& parameters,
                             std::optional<Type> result) {
  const Declaration& declared = *global.declaration;
  if (declared.parameters.size() != parameters.size())
    fail(given.where, Diag::FunctionExpected, counted(parameters.size(), "parameter"));
  Inference inference(*this, {global.module}, &declared.type_parameters);
  for (std::size_t at = 0; at < parameters.size(); ++at)
    inference.learn(declared.parameters[at].type, parameters[at], Inference::Firm);
  if (declared.type && result) inference.learn(*declared.type, *result, Inference::Expected);
  if (const std::string* unknown = inference.first_unknown()) {
    fail(given.where, Diag::CannotInfer, fmt::format("what `{}` of `{}` is", *unknown, declared.name.text));
  }
  const Surroundings around = inference.surroundings();
  std::vector<Type> own;
  own.reserve(parameters.size());
  for (const ast::Parameter& parameter : declared.parameters) own.push_back(resolve_in(around, parameter.type));
  const FunctionId function = function_instance(around, declared, own, given.where);
  Type& type = lambdas_[{&declared, nullptr, types_of(around.types)}];
  if (type == nullptr)
    type = add_closure(add_struct("fn", {}, given.where), {function, false, own, program_[function].result});
  return make(Op::MakeStruct, type, given.where);
}

Node Checker::lambda(const Expr& expr, const std::vector<Type>& parameters, std::optional<Type> result) {
  if (expr.names.size() != parameters.size())
    fail(expr.where, Diag::FunctionExpected, counted(parameters.size(), "parameter"));
  refuse_duplicates(expr.names);
  std::map<std::string, Location> mentioned;
  collect_names(expr[0], mentioned);
  for (const ast::Name& parameter : expr.names) mentioned.erase(parameter.text);

  Node captures = make(Op::MakeStruct, nullptr, expr.where);
  std::vector<std::pair<std::string, Type>> fields;
  std::set<std::string> constants;
  std::map<std::string, bool> uncaptured;  // and whether it is a function
  for (const auto& [name, where] : mentioned) {
    const auto local = scope_->locals.find(name);
    const Member* member = scope_->model == nullptr ? nullptr : scope_->model->find(name);
    const bool fixed_field =
        member != nullptr && member->kind == Member::Field && member->index < scope_->model->ir.first_state;
    const bool is_function = (member != nullptr && member->kind == Member::Function) ||
                             (scope_->structure != nullptr && find_method(*scope_->structure, name) != nullptr) ||
                             (local != scope_->locals.end() && local->second.is_function);
    if (local != scope_->locals.end() ? local->second.capturable : fixed_field) {
      captures.operands.push_back(*find_value({name, where}));
      fields.emplace_back(name, captures.operands.back().type);
      if (local != scope_->locals.end() ? local->second.is_const : scope_->model->ir.fields[member->index].is_const)
        constants.insert(name);
    } else if (names_value(name) || is_function) {
      uncaptured[name] = is_function;
    }
  }

  // One type for all that agree, so that a recursive model which passes a lambda down has an end.
  std::vector<Type> key = types_of(scope_->types);
  for (const std::vector<Type>& part : {parameters, types_of(captures.operands), {result.value_or(nullptr)}}) {
    key.insert(key.end(), part.begin(), part.end());
  }
  const InstanceKey identity{&expr, nullptr, std::move(key)};
  if (!lambdas_.contains(identity)) {
    const Type type = add_struct("fn", fields, expr.where);
    note_depth(type, types_of(captures.operands), expr.where);
    const Surroundings around{scope_->module, scope_->types, scope_->model_declaration,
                              nullptr,        nullptr,       scope_->instantiation};
    const FunctionId function = define(around, {"fn", expr.where}, [&] {
      const Node held = declare_parameter({"", expr.where}, type);
      for (std::size_t field = 0; field < fields.size(); ++field) {
        scope_->bind(fields[field].first, {.node = indexed(Op::Member, fields[field].second, expr.where, field, held),
                                           .capturable = true,
                                           .is_const = constants.contains(fields[field].first)});
      }
      for (const auto& [name, is_function] : uncaptured)
        scope_->bind(name, {.kind = Binding::Uncaptured, .is_function = is_function});
      for (std::size_t at = 0; at < parameters.size(); ++at) declare_parameter(expr.names[at], parameters[at]);
      if (result == nullptr) return make(Op::Block, nullptr, expr.where, expression(expr[0], nullptr));
      Node body = result ? expect(expr[0], *result) : value(expr[0]);
      scope_->body->function.result = body.type;
      return returning(std::move(body));
    });
    lambdas_[identity] = add_closure(type, {function, true, parameters, program_[function].result});
  }
  captures.type = lambdas_[identity];
  return captures;
}

Node Checker::call_closure(Node function, const Expr& expr) {
  const BoundLambda& closure = *closure_of(function.type);
  require_arguments(expr, expr[0].text, closure.parameters.size());
  Node call = indexed(Op::Call, closure.result, expr.where, closure.function.index());
  if (closure.takes_captures) call.operands.push_back(std::move(function));
  for (std::size_t at = 0; at < closure.parameters.size(); ++at)
    call.operands.push_back(expect(expr[at + 1], closure.parameters[at]));
  return call;
}

}  // namespace devsc
