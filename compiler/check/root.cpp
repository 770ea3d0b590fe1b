// Finds the root model, and gives it the command line's arguments.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/check/checker.h"
#include "compiler/check/suggest.h"
#include "compiler/syntax/parse.h"
#include "runtime/data/literal.h"

namespace devsc {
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

}  // namespace

const ast::Declaration* Checker::find_root() {
  const Module& main = modules_.front();
  if (!options_.model.empty()) {
    const Entered entered(scope_, {&main}, nullptr);
    const Global found = find_global({options_.model, {main.file.id}}, {Declaration::Atomic, Declaration::Coupled});
    if (found.declaration == nullptr) {
      Suggestion suggestion(options_.model);
      for (const auto& [name, declared] : main.names) {
        if (declared->is_model()) suggestion.consider(name);
      }
      suggestion.add_to(error({}, Diag::BadRoot, fmt::format("there is no model named `{}`", options_.model)));
      throw Abandon();
    }
    if (!found.declaration->type_parameters.empty()) {
      fail({}, Diag::BadRoot, fmt::format("`{}` has type parameters, so it cannot be the root", options_.model));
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
  if (candidates.size() > 1) fail({}, Diag::SeveralRoots, fmt::to_string(fmt::join(candidates, ", ")));
  if (candidates.size() == 1) return main.names.at(candidates[0]);
  const bool only_offers =
      !main.names.empty() && std::ranges::none_of(main.file.declarations, [](const Declaration& each) {
        return each.is_model() && each.type_parameters.empty();
      });
  if (options_.needs_root || !only_offers) fail({main.file.id, 1, 1, 0}, Diag::NoRoot);
  return nullptr;
}

ast::Expr Checker::setting_expression(const ast::Parameter& parameter, const std::string& given) {
  const Type type =
      given.starts_with('@') || parameter.type.kind == ast::Type::Function ? nullptr : resolve(parameter.type);
  // A sweep's values may be spelled as a built program takes them.
  const bool respelled = type != nullptr && is_swept(options_, parameter.name.text);
  const std::string text = respelled ? devs::respelled_as_source(*type, given, program_.decimals) : given;
  const FileId file = program_.sources->add(option_that_sets(options_, parameter.name.text), text, Origin::CommandLine);
  const Location all{file, 1, 1, static_cast<std::uint32_t>(text.size())};
  if (text.starts_with('@')) {
    return {Expr::Call, all, "", {{Expr::Name, all, "@"}, {Expr::String, all, text.substr(1)}}, {{}}};
  }
  if (const auto plain = type == string_type ? devs::unquoted(text) : std::nullopt) return {Expr::String, all, *plain};
  if (type == string_type && !text.starts_with('"')) {
    require_utf8(file, diagnostics_);
    return {Expr::String, all, text};
  }
  if (is(type, Kind::Enum) && text.find_first_of(".(") == std::string::npos) return {Expr::Dot, all, text};
  return parse_expression(file, diagnostics_);
}

void Checker::check_root(const Declaration& root) {
  const Module& main = modules_.front();
  const Module& home =
      *std::ranges::find(modules_, root.where.file, [](const Module& module) { return module.file.id; });
  const Surroundings around{&home, {}, &root};
  const Entered entered(scope_, around, nullptr);

  Expr& call = setting_calls_.emplace_back(Expr{Expr::Call, root.where, "", {{}}});
  std::map<std::string, std::string> last_settings;
  for (const auto& [name, text] : options_.settings) last_settings[name] = text;
  for (const auto& [name, text] : last_settings) {
    const auto parameter = std::ranges::find(root.parameters, name, [](const auto& each) { return each.name.text; });
    if (parameter == root.parameters.end()) {
      Suggestion suggestion(name);
      for (const ast::Parameter& each : root.parameters) suggestion.consider(each.name.text);
      suggestion.add_to(error({}, Diag::BadSet, option_that_sets(options_, name),
                              fmt::format("`{}` has no such parameter", root.name.text)));
      throw Abandon();
    }
    call.names.push_back(parameter->name);
    call.operands.push_back(setting_expression(*parameter, text));
  }
  for (const ast::Parameter& parameter : root.parameters) {
    const bool listed = is_swept(options_, parameter.name.text);
    const bool wanted = options_.settable == CheckOptions::Settable::All ||
                        (options_.settable == CheckOptions::Settable::Listed && listed);
    program_.settable.push_back(wanted && !parameter.is_const && parameter.type.kind != ast::Type::Function);
  }

  Callee callee{root.name.text, around, &root.parameters, nullptr, nullptr, true};
  callee.fill = [&](std::size_t parameter) -> Node {
    const ast::Name& name = root.parameters[parameter].name;
    error(name.where, Diag::MissingArgument, root.name.text, name.text)
        .help(fmt::format("give it a default, or pass --set {}=VALUE", name.text));
    throw Abandon();
  };
  callee.wrap = [&](std::size_t parameter, Node value) {
    const Type type = value.type;
    const Location where = value.where;
    return program_.settable[parameter] ? indexed(Op::RootArgument, type, where, parameter, std::move(value)) : value;
  };
  const FunctionId arguments = define({&main, {}, &root}, {"arguments", root.where}, [&] {
    Arguments bound = bind_arguments(callee, call, nullptr);
    program_.root = model_instance({&home, &root}, {}, types_of(bound.values), {}).id;
    std::vector<std::pair<std::string, Type>> fields;
    fields.reserve(bound.values.size());
    for (const Node& argument : bound.values)
      fields.emplace_back(root.parameters[fields.size()].name.text, argument.type);
    const Type type = scope_->body->function.result = add_struct("arguments", fields, root.where);
    return returning(after(std::move(bound.prelude), {Op::MakeStruct, type, root.where, 0, std::move(bound.values)}));
  });
  program_.root_arguments = oblige(arguments, "an argument of a model");
}

}  // namespace devsc
