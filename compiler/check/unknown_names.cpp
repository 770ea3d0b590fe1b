// What to say of a name that was not found: what it is instead, or what may have been meant.
#include "compiler/check/checker.h"
#include "compiler/check/suggest.h"

namespace devsc {

using Member = ModelInstance::Member;

namespace {

const char* describe(ast::Declaration::Kind kind) {
  switch (kind) {
    case ast::Declaration::Const: return "a constant";
    case ast::Declaration::Function: return "a function; call it, or pass it where a function is wanted";
    case ast::Declaration::Import: return "an import; reach into it with a dot";
    case ast::Declaration::Enum:
    case ast::Declaration::Struct: return "a type";
    default: return "a model, which only a `component` can make";
  }
}

const char* describe(Member::Kind kind) {
  switch (kind) {
    case Member::Field: return "a variable";
    case Member::Input: return "an input port; its messages are seen in its handler, or as a bag inside `external { }`";
    case Member::Output: return "an output port; send on it with `emit`";
    case Member::Function: return "a function; call it with parentheses";
    default: return "a component";
  }
}

bool declares(std::string_view source, const std::string& name) {
  for (const char* keyword : {"\natomic ", "\ncoupled ", "\nstruct "}) {
    for (const char* next : {"(", "<", " {"}) {
      if (source.find(keyword + name + next) != std::string_view::npos) return true;
    }
  }
  return false;
}

}  // namespace

void Checker::fail_unknown(const ast::Name& name, Sought sought, const Module* only) {
  static constexpr const char* words[] = {"value", "constant", "function", "type", "model", "import"};
  refuse_other_kind(name, sought, only);
  Diagnostic& unknown = error(name.where, Diag::UnknownName, words[static_cast<int>(sought)], name.text);
  const auto module = std::ranges::find_if(options_.standard_library,
                                           [&](const auto& each) { return declares(each.second, name.text); });
  if (module != options_.standard_library.end()) {
    unknown.help(fmt::format("the standard library has it: add `import {};`", module->first));
  } else if ((sought == Sought::Type || sought == Sought::Function) &&
             (name.text == "float" || name.text == "double")) {
    unknown.help("write `real`");
  } else {
    Suggestion suggestion(name.text);
    for (const std::string& candidate : candidates(sought, only)) suggestion.consider(candidate);
    suggestion.add_to(unknown);
  }
  throw Abandon();
}

std::vector<const Module*> Checker::visible_modules(const Module* only) const {
  if (only != nullptr) return {only};
  std::vector<const Module*> modules{scope_->module};
  modules.insert(modules.end(), scope_->module->imports.begin(), scope_->module->imports.end());
  modules.insert(modules.end(), scope_->module->standard_imports.begin(), scope_->module->standard_imports.end());
  return modules;
}

// Fails if the name exists, but as something that cannot stand here.
void Checker::refuse_other_kind(const ast::Name& name, Sought sought, const Module* only) {
  const auto refuse = [&](const char* what) {
    Diagnostic& misplaced = error(name.where, Diag::Misplaced, fmt::format("`{}` is {}", name.text, what));
    if (sought == Sought::Model) misplaced.help("a component is made from an `atomic` or `coupled` model");
    throw Abandon();
  };
  if (const ModelInstance* model = only == nullptr ? scope_->model : nullptr) {
    if (const Member* member = model->find(name.text)) refuse(describe(member->kind));
    if (sought == Sought::Value && model->report_index.contains(name.text)) {
      if (scope_->report_limit) fail(name.where, Diag::UsedBeforeItsTurn, name.text);
      fail_reads_report(name);
    }
  }
  for (const Module* module : visible_modules(only)) {
    const auto found = module->names.find(name.text);
    if (found == module->names.end()) continue;
    if (module != scope_->module) refuse_private(name, found->second->where);
    refuse(describe(found->second->kind));
  }
}

void Checker::fail_reads_report(const ast::Name& name) {
  error(name.where, Diag::Misplaced, fmt::format("`{}` is a report, which only another report may read", name.text))
      .help("a report is computed when the run ends; read the state variables that it is made from");
  throw Abandon();
}

// The names in sight that could stand where this kind is sought.
std::vector<std::string> Checker::candidates(Sought sought, const Module* only) const {
  static const std::map<Sought, Wanted> kinds = {
      {Sought::Value, {Declaration::Const, Declaration::Enum, Declaration::Import}},  // the last two before a dot
      {Sought::Constant, {Declaration::Const}},
      {Sought::Function, {Declaration::Function, Declaration::Struct, Declaration::Enum}},
      {Sought::Type, {Declaration::Struct, Declaration::Enum}},
      {Sought::Model, {Declaration::Atomic, Declaration::Coupled}},
      {Sought::Import, {Declaration::Import}},
  };
  const bool is_value = only == nullptr && sought == Sought::Value;
  const bool is_function = only == nullptr && sought == Sought::Function;
  std::vector<std::string> names;
  for (const auto& [name, binding] : scope_->locals) {
    if (closure_of(binding.node.type) != nullptr ? is_function : is_value) names.push_back(name);
  }
  if (const ModelInstance* model = scope_->model) {
    for (const auto& [name, member] : model->members) {
      const bool is_called = member.kind == Member::Function ||
                             (member.kind == Member::Field && model->ir.fields[member.index].is_function);
      if (is_called ? is_function : is_value) names.push_back(name);
    }
  }
  if (scope_->structure != nullptr) {
    for (const Declaration& member : scope_->structure->declaration->members) {
      if (member.kind == Declaration::Function ? is_function : is_value) names.push_back(member.name.text);
    }
  }
  for (const Module* module : visible_modules(only)) {
    for (const auto& [name, declared] : module->names) {
      const bool visible = module == scope_->module || !name.starts_with('_');
      if (visible && kinds.at(sought).contains(declared->kind)) names.push_back(name);
    }
  }
  if (only == nullptr && sought == Sought::Type) {
    names.insert(names.end(), {"bool", "int", "real", "time", "string", "list", "map"});
  }
  if (is_value) names.insert(names.end(), {"now", "elapsed", "remaining", "infinity", "true", "false"});
  if (is_function) {
    names.insert(names.end(), {"print", "discrete", "between", "seconds", "count", "load", "sum", "str"});
    for (const PrimitiveInfo& builtin : primitives) names.emplace_back(builtin.spelling);
  }
  return names;
}

void Checker::fail_no_member(const std::string& whole, const char* what, const ast::Name& name,
                             const std::vector<std::string>& candidates) {
  constexpr std::size_t most_listed = 12;
  Suggestion suggestion(name.text);
  std::string listed;
  for (const std::string& candidate : candidates) {
    if (candidate.starts_with('_')) continue;
    suggestion.consider(candidate);
    listed += (listed.empty() ? "it has `" : ", `") + candidate + "`";
  }
  Diagnostic& unknown = error(name.where, Diag::NoSuchMember, whole, what, name.text);
  if (!suggestion.add_to(unknown) && !listed.empty() && candidates.size() <= most_listed) unknown.help(listed);
  throw Abandon();
}

}  // namespace devsc
