#include "compiler/check/root.h"

#include <fmt/format.h>
#include <algorithm>

#include "compiler/check/arguments.h"
#include "compiler/check/context.h"
#include "compiler/check/model_arguments.h"
#include "compiler/check/models.h"
#include "compiler/check/names.h"
#include "compiler/check/suggest.h"
#include "compiler/check/types.h"
#include "compiler/support/diagnostics/files.h"
#include "compiler/support/diagnostics/values.h"
#include "compiler/syntax/parse.h"
#include "runtime/data/forms.h"
#include "runtime/data/literal.h"

namespace devsc::checking {
namespace {

// The names that a model's components and defaults mention, and those of them that may mean something else there.
struct Mentions {
  std::set<std::string> called, passed, declared;

  void add(const Expr& expr, bool is_called) {
    if (expr.kind == Expr::Name) (is_called ? called : passed).insert(expr.text);
    if (expr.kind == Expr::Generic && expr.type->module.text.empty()) called.insert(expr.type->name.text);
    if (expr.kind == Expr::Member) return;
    for (const ast::Name& bound : expr.names) {
      if (expr.kind != Expr::Call) declared.insert(bound.text);
    }
    for (const Expr& operand : expr.operands) add(operand, expr.kind == Expr::Call && &operand == &expr[0]);
  }

  void add(const Declaration& group) {
    for (const ast::Parameter& parameter : group.parameters) {
      declared.insert(parameter.name.text);
      if (group.is_model() && parameter.type.name.text == "model" && parameter.fallback)
        add(*parameter.fallback, false);
    }
    for (const Declaration& member : group.members) {
      declared.insert(member.name.text);
      for (const ast::Name& binder : member.binders) declared.insert(binder.text);
      if (member.kind == Declaration::Component) add(*member.value, false);
      add(member);
    }
  }
};

std::set<std::string> used_models(const Module& module) {
  std::set<std::string> used;
  for (const Declaration& declared : module.file.declarations) {
    if (declared.kind != Declaration::Coupled) continue;
    Mentions mentions;
    mentions.add(declared);
    std::ranges::set_difference(mentions.passed, mentions.declared,
                                std::inserter(mentions.called, mentions.called.end()));
    mentions.called.erase(declared.name.text);
    used.merge(mentions.called);
  }
  return used;
}

NamedModel chosen_root(Context& context) {
  const Module& main = context.modules.front();
  const std::string& text = context.options.model;
  const Entered entered(context, {&main}, nullptr);
  if (text.find('<') != std::string::npos) {
    const FileId file = context.program.sources->add("--model", text, Origin::CommandLine);
    const Expr written = parse_expression(file, context.diagnostics);
    if (written.kind == Expr::Generic) return find_model(context, *written.type);
  }
  const Global found = find_global(context, {text, {main.file.id}}, {Declaration::Atomic, Declaration::Coupled});
  if (found.declaration == nullptr) {
    Suggestion suggestion(text);
    for (const auto& [name, declared] : main.names) {
      if (declared->is_model()) suggestion.consider(name);
    }
    suggestion.add_to(context.error({}, Diag::BadRoot, fmt::format("there is no model named `{}`", text)));
    throw Abandon();
  }
  if (!found.declaration->type_parameters.empty()) {
    context.fail({}, Diag::BadRoot,
                 fmt::format("`{0}` has type parameters; give them, as in --model '{0}<int>'", text));
  }
  return {found};
}

bool is_swept(const CheckOptions& options, const std::string& name) {
  return std::ranges::count(options.listed, name) > 0;
}

std::string option_that_sets(const CheckOptions& options, const std::string& name) {
  const std::size_t place = std::ranges::find(options.listed, name) - options.listed.begin();
  return (place < options.columns_of_points ? "--points " : is_swept(options, name) ? "--sweep " : "--set ") + name;
}

ast::Expr setting_expression(Context& context, const ast::Parameter& parameter, const std::string& given) {
  const bool is_code = parameter.type.kind == ast::Type::Function || takes_model(context, *context.scope, parameter);
  const Type type = given.starts_with('@') || is_code ? nullptr : resolve_type(context, parameter.type);
  // A sweep's values may be spelled as a built program takes them.
  const bool respelled = type != nullptr && is_swept(context.options, parameter.name.text);
  const std::string text =
      respelled ? devs::respelled_as_source(*type, given, {context.program.decimals, context.program.epoch.c_str()})
                : given;
  const FileId file =
      context.program.sources->add(option_that_sets(context.options, parameter.name.text), text, Origin::CommandLine);
  const Location all{file, 1, 1, static_cast<std::uint32_t>(text.size())};
  if (text.starts_with('@')) {
    return {Expr::Call, all, "", {{Expr::Name, all, "@"}, {Expr::String, all, text.substr(1)}}, {{}}};
  }
  if (type == nullptr || (devs::is_optional(*type) && text == "none"))
    return parse_expression(file, context.diagnostics);
  const Type held = &devs::without_option(*type);
  if (const auto plain = held == string_type ? devs::unquoted(text) : std::nullopt) return {Expr::String, all, *plain};
  if (held == string_type && !text.starts_with('"')) {
    require_utf8(file, context.diagnostics);
    return {Expr::String, all, text};
  }
  const bool has_members = is(held, Kind::Enum) || devs::is_variant(*held);
  if (has_members && text.find_first_of(".(") == std::string::npos) return {Expr::Dot, all, text};
  return parse_expression(file, context.diagnostics);
}

}  // namespace

std::optional<NamedModel> find_root(Context& context) {
  if (!context.options.model.empty()) return chosen_root(context);
  const Module& main = context.modules.front();
  const std::set<std::string> used = used_models(main);
  std::vector<std::string> candidates, choosers;
  for (const Declaration& declared : main.file.declarations) {
    if (!declared.is_model() || !declared.type_parameters.empty() || used.contains(declared.name.text)) continue;
    candidates.push_back(declared.name.text);
    const auto is_model = [&](const ast::Parameter& each) {
      return takes_model(context, {&main, {}, &declared}, each);
    };
    if (std::ranges::any_of(declared.parameters, is_model)) choosers.push_back(declared.name.text);
  }
  // The others are there to be chosen.
  if (choosers.size() == 1) candidates = choosers;
  if (candidates.size() > 1) context.fail({}, Diag::SeveralRoots, fmt::to_string(fmt::join(candidates, ", ")));
  if (candidates.size() == 1) return NamedModel{{&main, main.names.at(candidates[0])}};
  const bool only_offers =
      !main.names.empty() && std::ranges::none_of(main.file.declarations, [](const Declaration& each) {
        return each.is_model() && each.type_parameters.empty();
      });
  if (context.options.needs_root || !only_offers) context.fail({main.file.id, 1, 1, 0}, Diag::NoRoot);
  return {};
}

void check_root(Context& context, const NamedModel& model) {
  const Module& main = context.modules.front();
  const Declaration& root = *model.global.declaration;
  const Surroundings around{model.global.module, model.types, &root};
  const Entered entered(context, around, nullptr);

  Expr& call = context.made_up_calls.emplace_back(Expr{Expr::Call, root.where, "", {{}}});
  std::map<std::string, std::string> last_settings;
  for (const auto& [name, text] : context.options.settings) last_settings[name] = text;
  for (const auto& [name, text] : last_settings) {
    const auto parameter = std::ranges::find(root.parameters, name, [](const auto& each) { return each.name.text; });
    if (parameter == root.parameters.end()) {
      Suggestion suggestion(name);
      for (const ast::Parameter& each : root.parameters) suggestion.consider(each.name.text);
      suggestion.add_to(context.error({}, Diag::BadSet, option_that_sets(context.options, name),
                                      fmt::format("`{}` has no such parameter", root.name.text)));
      throw Abandon();
    }
    call.names.push_back(parameter->name);
    call.operands.push_back(setting_expression(context, *parameter, text));
  }
  for (const ast::Parameter& parameter : root.parameters) {
    const bool listed = is_swept(context.options, parameter.name.text);
    const bool fixed = std::ranges::count(context.options.fixed, parameter.name.text) > 0;
    const bool wanted = (context.options.settable == CheckOptions::Settable::All && !fixed) ||
                        (context.options.settable == CheckOptions::Settable::Listed && listed);
    context.program.settable.push_back(wanted && !parameter.is_const && parameter.type.kind != ast::Type::Function);
  }

  Callee callee{root.name.text, around, &root.parameters, nullptr, nullptr, true};
  callee.fill = [&](std::size_t parameter) -> Node {
    const ast::Name& name = root.parameters[parameter].name;
    context.error(name.where, Diag::MissingArgument, root.name.text, name.text)
        .help(fmt::format("give it a default, or pass --set {}=VALUE", name.text));
    throw Abandon();
  };
  callee.wrap = [&](std::size_t parameter, Node value) {
    const Type type = value.type;
    const Location where = value.where;
    return context.program.settable[parameter] ? indexed(Op::RootArgument, type, where, parameter, std::move(value))
                                               : value;
  };
  const FunctionId arguments = define_function(context, {&main, {}, &root}, {"arguments", root.where}, [&] {
    Arguments bound = bind_arguments(context, callee, call, nullptr);
    context.program.root = model_instance(context, model.global, model.types, types_of(bound.values), {}).id;
    std::vector<std::pair<std::string, Type>> fields;
    fields.reserve(bound.values.size());
    for (const Node& argument : bound.values)
      fields.emplace_back(root.parameters[fields.size()].name.text, argument.type);
    const Type type = context.scope->body->function.result = add_struct(context, "arguments", fields, root.where);
    return returning(
        value_after(std::move(bound.prelude), {Op::MakeStruct, type, root.where, 0, std::move(bound.values)}));
  });
  context.program.root_arguments = restrict_effects(context, arguments, "an argument of a model");
}

}  // namespace devsc::checking
