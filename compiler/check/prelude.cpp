#include "compiler/check/prelude.h"

#include <algorithm>

#include "compiler/check/arguments.h"
#include "compiler/check/calls.h"
#include "compiler/check/types.h"

namespace devsc::checking {
namespace {

const Module& prelude(Context& context) {
  if (!context.prelude) context.prelude = load_hidden_module("std._builtin", context.options, context.diagnostics);
  return *context.prelude;
}

// Of a function, the kind of value that it is a method of, or nothing.
std::string_view receiver_of(const Declaration& declared) {
  const bool is_method = !declared.parameters.empty() && declared.parameters[0].name.text == "self";
  return is_method ? std::string_view(declared.parameters[0].type.name.text) : std::string_view();
}

std::string_view receiver_for(Type type) { return type == nullptr ? "" : type == string_type ? "string" : "list"; }

const Declaration* find_in_prelude(Context& context, const std::string& name, Type self) {
  for (const Declaration& declared : prelude(context).file.declarations) {
    const bool fits = declared.kind == Declaration::Function && receiver_of(declared) == receiver_for(self);
    if (fits && declared.name.text == name) return &declared;
  }
  return nullptr;
}

// A list's method calls the elements `T`, its first type parameter.
Surroundings surroundings_for(Context& context, Type self) {
  Surroundings around{&prelude(context)};
  if (is(self, Kind::List)) around.types.emplace_back("T", self->element);
  return around;
}

Node call_declared(Context& context, const Declaration& declared, std::optional<Node> self, const Expr& call) {
  context.note_reference(name_of(call[0]).where, declared.name.where);
  const Surroundings around = surroundings_for(context, self ? self->type : nullptr);
  const std::vector<ast::Parameter> parameters(declared.parameters.begin() + (self ? 1 : 0), declared.parameters.end());
  const std::vector<ast::Name> inferred(declared.type_parameters.begin() + std::ssize(around.types),
                                        declared.type_parameters.end());
  Callee callee{name_of(call[0]).text, around, &parameters, &inferred};
  Arguments bound = bind_arguments(context, callee, call, nullptr);
  // Checked here, so that the error is at the call: `Key` is what a list is sorted or searched by.
  for (const auto& [name, type] : callee.around.types) {
    if (name == "Key") require_ordered(context, type, bound.values.back().where);
  }
  std::vector<Type> types = types_of(bound.values);
  if (self) types.insert(types.begin(), self->type);
  const FunctionId function = function_instance(context, callee.around, declared, types, call.where);
  return finish_call(context, function, std::move(bound), std::move(self), call.where);
}

}  // namespace

std::optional<Node> call_prelude_function(Context& context, const std::string& name, const Expr& call) {
  const Declaration* declared = find_in_prelude(context, name, nullptr);
  if (declared == nullptr) return {};
  return call_declared(context, *declared, {}, call);
}

std::optional<Node> call_prelude_method(Context& context, const std::string& name, Node self, const Expr& call) {
  const Declaration* declared = find_in_prelude(context, name, self.type);
  if (declared == nullptr) return {};
  return call_declared(context, *declared, std::move(self), call);
}

bool is_prelude_method(Context& context, const Surroundings& around, const Declaration& declared) {
  return context.prelude && around.module == &*context.prelude && !receiver_of(declared).empty();
}

std::vector<std::string> prelude_methods(Context& context, Type type) {
  std::vector<std::string> names;
  for (const Declaration& declared : prelude(context).file.declarations) {
    if (receiver_of(declared) == receiver_for(type) && !declared.name.text.starts_with('_')) {
      names.push_back(declared.name.text);
    }
  }
  return names;
}

Node apply_prelude_method(Context& context, const std::string& name, std::vector<Node> arguments, Location where) {
  const Type self = arguments[0].type;
  const FunctionId function = function_instance(context, surroundings_for(context, self),
                                                *find_in_prelude(context, name, self), types_of(arguments), where);
  return {Op::Call, context.program[function].result, where, function.index(), std::move(arguments)};
}

}  // namespace devsc::checking
