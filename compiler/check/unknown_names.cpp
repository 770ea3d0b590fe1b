#include "compiler/check/unknown_names.h"

#include <algorithm>

#include "compiler/check/lambdas.h"
#include "compiler/check/names.h"
#include "compiler/check/suggest.h"
#include "compiler/support/diagnostics/names.h"
#include "compiler/syntax/parse.h"

namespace devsc::checking {
namespace {

const char* describe(const Declaration& global) {
  if (global.kind == Declaration::Const) return "a constant";
  if (global.kind == Declaration::Function) return "a function; call it, or pass it where a function is wanted";
  if (global.kind == Declaration::Import) return "an import; reach into it with a dot";
  return global.is_model() ? "a model, which only a `component` can make" : "a type";
}

const char* describe(Member::Kind kind) {
  switch (kind) {
    case Member::Field: return "a variable";
    case Member::Input: return "an input port; its messages are seen in its handler, or as a bag inside `external { }`";
    case Member::Output: return "an output port; send on it with `emit`";
    case Member::Function: return "a function; call it with parentheses";
    case Member::Process: return "a process; begin it with `start`";
    case Member::Component: return "a component";
  }
  __builtin_unreachable();
}

// The declarations that could stand where this kind is sought.
const Wanted& kinds_for(Sought sought) {
  static const std::map<Sought, Wanted> kinds = {
      {Sought::Value, {Declaration::Const, Declaration::Enum, Declaration::Import}},  // the last two before a dot
      {Sought::Constant, {Declaration::Const}},
      {Sought::Function, {Declaration::Function, Declaration::Struct, Declaration::Enum}},
      {Sought::Type, {Declaration::Struct, Declaration::Enum}},
      {Sought::Model, {Declaration::Atomic, Declaration::Coupled}},
      {Sought::Import, {Declaration::Import}},
  };
  return kinds.at(sought);
}

// The module of the standard library that has what is sought, if one does.
std::optional<std::string> library_module_with(Context& context, const std::string& name, Sought sought) {
  if (name.starts_with('_')) return {};
  for (const auto& [module, text] : context.options.standard_library) {
    // Parsing is slow, and a module cannot declare what it does not mention.
    if (is_hidden_module(module) || text.find(name) == std::string_view::npos) continue;
    const auto [offered, fresh] = context.library_names.try_emplace(module);
    if (fresh) {
      const FileId file = context.program.sources->add("<" + module + ">", std::string(text), Origin::StandardLibrary);
      for (const Declaration& declared : parse_file(file, context.diagnostics).declarations)
        offered->second.emplace(declared.name.text, declared.kind);
    }
    const auto found = offered->second.find(name);
    if (found != offered->second.end() && kinds_for(sought).contains(found->second)) return module;
  }
  return {};
}

std::vector<const Module*> visible_modules(Context& context, const Module* only) {
  if (only != nullptr) return {only};
  std::vector<const Module*> modules{context.scope->module};
  modules.insert(modules.end(), context.scope->module->imports.begin(), context.scope->module->imports.end());
  modules.insert(modules.end(), context.scope->module->standard_imports.begin(),
                 context.scope->module->standard_imports.end());
  return modules;
}

// Fails if the name exists, but as something that cannot stand here.
void refuse_other_kind(Context& context, const ast::Name& name, Sought sought, const Module* only) {
  const auto refuse = [&](const char* what) {
    Diagnostic& wrong = context.error(name.where, Diag::WrongKind, name.text, what);
    if (sought == Sought::Model) wrong.help("a component is made from an `atomic` or `coupled` model");
    throw Abandon();
  };
  if (const ModelInstance* model = only == nullptr ? context.scope->model : nullptr) {
    if (const Member* member = model->find(name.text)) refuse(describe(member->kind));
    if (sought == Sought::Value && model->report_index.contains(name.text)) {
      if (context.scope->role == Role::Report) context.fail(name.where, Diag::UsedBeforeItsTurn, name.text);
      fail_reads_report(context, name);
    }
  }
  for (const Module* module : visible_modules(context, only)) {
    const auto found = module->names.find(name.text);
    if (found == module->names.end()) continue;
    if (module != context.scope->module) refuse_private(context, name, found->second->where);
    refuse(describe(*found->second));
  }
}

}  // namespace

void fail_unknown(Context& context, const ast::Name& name, Sought sought, const Module* only) {
  static constexpr const char* words[] = {"value", "constant", "function", "type", "model", "import"};
  refuse_other_kind(context, name, sought, only);
  Diagnostic& unknown = context.error(name.where, Diag::UnknownName, words[static_cast<int>(sought)], name.text);
  if (const std::optional<std::string> module = library_module_with(context, name.text, sought)) {
    unknown.help(fmt::format("the standard library has it: add `import {};`", *module));
  } else if ((sought == Sought::Type || sought == Sought::Function) &&
             (name.text == "float" || name.text == "double")) {
    unknown.help("write `real`");
  } else {
    Suggestion suggestion(name.text);
    for (const std::string& candidate : names_in_sight(context, sought, only)) suggestion.consider(candidate);
    suggestion.add_to(unknown);
  }
  throw Abandon();
}

void fail_reads_report(Context& context, const ast::Name& name) {
  context.error(name.where, Diag::ReadsReport, name.text)
      .help("a report is computed when the run ends; read the state variables that it is made from");
  throw Abandon();
}

// The names in sight that could stand where this kind is sought.
std::vector<std::string> names_in_sight(Context& context, Sought sought, const Module* only) {
  const bool is_value = only == nullptr && sought == Sought::Value;
  const bool is_function = only == nullptr && sought == Sought::Function;
  std::vector<std::string> names;
  for (const auto& [name, binding] : context.scope->locals) {
    if (callable_of(context, binding.node.type) != nullptr ? is_function : is_value) names.push_back(name);
  }
  if (const ModelInstance* model = context.scope->model) {
    for (const auto& [name, member] : model->members) {
      const bool is_called = member.kind == Member::Function ||
                             (member.kind == Member::Field && model->ir.fields[member.index].is_function);
      if (is_called ? is_function : is_value) names.push_back(name);
    }
  }
  if (context.scope->structure != nullptr) {
    for (const Declaration& member : context.scope->structure->declaration->members) {
      if (member.kind == Declaration::Function ? is_function : is_value) names.push_back(member.name.text);
    }
  }
  for (const Module* module : visible_modules(context, only)) {
    for (const auto& [name, declared] : module->names) {
      const bool visible = module == context.scope->module || !name.starts_with('_');
      if (visible && kinds_for(sought).contains(declared->kind)) names.push_back(name);
    }
  }
  if (only == nullptr && sought == Sought::Type) std::ranges::copy(built_in_types(), std::back_inserter(names));
  if (is_value) std::ranges::copy(built_in_values(), std::back_inserter(names));
  if (is_function) std::ranges::copy(built_in_functions(), std::back_inserter(names));
  return names;
}

void fail_no_member(Context& context, const std::string& whole, const char* what, const ast::Name& name,
                    const std::vector<std::string>& candidates) {
  constexpr std::size_t most_listed = 12;
  Suggestion suggestion(name.text);
  std::string listed;
  for (const std::string& candidate : candidates) {
    if (candidate.starts_with('_')) continue;
    if (Observations* observed = context.options.observations) observed->offers[name.where].push_back(candidate);
    suggestion.consider(candidate);
    listed += (listed.empty() ? "it has `" : ", `") + candidate + "`";
  }
  Diagnostic& unknown = context.error(name.where, Diag::NoSuchMember, whole, what, name.text);
  if (!suggestion.add_to(unknown) && !listed.empty() && candidates.size() <= most_listed) unknown.help(listed);
  throw Abandon();
}

}  // namespace devsc::checking

namespace devsc {

std::vector<std::string> built_in_types() {
  return {"bool", "int", "real", "time", "string", "list", "map", "task", "model"};
}

std::vector<std::string> built_in_values() {
  return {"now", "elapsed", "remaining", "infinity", "unlimited", "none", "true", "false", "tick", "pi"};
}

std::vector<std::string> built_in_functions() {
  std::vector<std::string> names{"print", "discrete", "between",   "seconds", "count", "load", "sum",
                                 "str",   "sleep",    "this_task", "warn",    "parse", "all",  "any"};
  for (const PrimitiveInfo& builtin : primitives) {
    if (!builtin.spelling.empty() && std::isalpha(builtin.spelling[0]) != 0) names.emplace_back(builtin.spelling);
  }
  return names;
}

}  // namespace devsc
