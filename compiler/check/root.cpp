#include "compiler/check/root.h"

#include <fmt/format.h>
#include <algorithm>

#include "compiler/check/arguments.h"
#include "compiler/check/context.h"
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

void collect_used_models(const ast::Declaration& group, const std::string& self, std::set<std::string>& used) {
  for (const ast::Declaration& member : group.members) {
    if (member.kind == ast::Declaration::Component && member.type->module.text.empty() &&
        member.type->name.text != self) {
      used.insert(member.type->name.text);
    }
    collect_used_models(member, self, used);
  }
}

bool is_swept(const CheckOptions& options, const std::string& name) {
  return std::ranges::count(options.listed, name) > 0;
}

std::string option_that_sets(const CheckOptions& options, const std::string& name) {
  return (is_swept(options, name) ? "--sweep " : "--set ") + name;
}

ast::Expr setting_expression(Context& context, const ast::Parameter& parameter, const std::string& given) {
  const Type type = given.starts_with('@') || parameter.type.kind == ast::Type::Function
                        ? nullptr
                        : resolve_type(context, parameter.type);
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

const ast::Declaration* find_root(Context& context) {
  const Module& main = context.modules.front();
  if (!context.options.model.empty()) {
    const Entered entered(context, {&main}, nullptr);
    const Global found =
        find_global(context, {context.options.model, {main.file.id}}, {Declaration::Atomic, Declaration::Coupled});
    if (found.declaration == nullptr) {
      Suggestion suggestion(context.options.model);
      for (const auto& [name, declared] : main.names) {
        if (declared->is_model()) suggestion.consider(name);
      }
      suggestion.add_to(
          context.error({}, Diag::BadRoot, fmt::format("there is no model named `{}`", context.options.model)));
      throw Abandon();
    }
    if (!found.declaration->type_parameters.empty()) {
      context.fail({}, Diag::BadRoot,
                   fmt::format("`{}` has type parameters, so it cannot be the root", context.options.model));
    }
    return found.declaration;
  }
  std::set<std::string> used;
  for (const Declaration& declared : main.file.declarations) collect_used_models(declared, declared.name.text, used);
  std::vector<std::string> candidates;
  for (const Declaration& declared : main.file.declarations) {
    if (declared.is_model() && declared.type_parameters.empty() && !used.contains(declared.name.text)) {
      candidates.push_back(declared.name.text);
    }
  }
  if (candidates.size() > 1) context.fail({}, Diag::SeveralRoots, fmt::to_string(fmt::join(candidates, ", ")));
  if (candidates.size() == 1) return main.names.at(candidates[0]);
  const bool only_offers =
      !main.names.empty() && std::ranges::none_of(main.file.declarations, [](const Declaration& each) {
        return each.is_model() && each.type_parameters.empty();
      });
  if (context.options.needs_root || !only_offers) context.fail({main.file.id, 1, 1, 0}, Diag::NoRoot);
  return nullptr;
}

void check_root(Context& context, const Declaration& root) {
  const Module& main = context.modules.front();
  const Module& home =
      *std::ranges::find(context.modules, root.where.file, [](const Module& module) { return module.file.id; });
  const Surroundings around{&home, {}, &root};
  const Entered entered(context, around, nullptr);

  Expr& call = context.setting_calls.emplace_back(Expr{Expr::Call, root.where, "", {{}}});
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
    const bool wanted = context.options.settable == CheckOptions::Settable::All ||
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
    context.program.root = model_instance(context, {&home, &root}, {}, types_of(bound.values), {}).id;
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
