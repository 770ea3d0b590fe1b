// Resolves types as written, and makes each instance of a struct.
#include <algorithm>

#include "compiler/check/checker.h"
#include "compiler/support/limits.h"

namespace devsc {
namespace {

bool is_ordered(Type type) {
  if (type->kind == Kind::List || type->kind == Kind::Map) return false;
  return type->kind != Kind::Struct ||
         std::ranges::all_of(type->fields, [](const devs::FieldInfo& field) { return is_ordered(field.type); });
}

}  // namespace

Type Checker::resolve_in(const Surroundings& around, const ast::Type& type) {
  const Entered entered(scope_, around, nullptr);
  return resolve(type);
}

Type Checker::resolve(const ast::Type& type) {
  if (type.kind == ast::Type::Enum) {
    std::string name = "enum {";
    for (const ast::Name& member : type.members) name += (&member == type.members.data() ? " " : ", ") + member.text;
    return enumeration(type, name + " }");
  }
  if (type.kind == ast::Type::Function) {
    fail(type.where, Diag::Misplaced, "a function can only be a parameter; it cannot be stored, sent or returned");
  }
  const std::string& name = type.name.text;
  const auto with_arguments = [&](std::size_t count) {
    if (type.arguments.size() != count)
      fail(type.where, Diag::TypeArguments, name, counted(count, "type argument"), type.arguments.size());
  };
  const auto plain = [&](Type found) {
    with_arguments(0);
    return found;
  };
  const Module* only = qualifier(type);
  if (only == nullptr) {
    for (auto bound = scope_->types.rbegin(); bound != scope_->types.rend(); ++bound) {
      if (bound->first == name) return plain(bound->second);
    }
  }
  if (const Type found = find_enum(type.name, only)) return plain(found);
  if (const Global global = find_global(type.name, {Declaration::Struct}, only); global.declaration != nullptr) {
    return struct_type(global, type_arguments(*global.declaration, type), type.where);
  }
  if (only != nullptr) fail_unknown(type.name, Sought::Type, only);
  for (const Type builtin : {bool_type, int_type, real_type, time_type, string_type}) {
    if (name == builtin->name) return plain(builtin);
  }
  if (name != "list" && name != "map") fail_unknown(type.name, Sought::Type);
  with_arguments(name == "list" ? 1 : 2);
  const Type first = resolve(type.arguments[0]);
  return name == "list" ? list_of(first, type.where) : map_of(first, resolve(type.arguments[1]), type.where);
}

Type Checker::find_enum(const ast::Name& name, const Module* only) {
  if (only == nullptr) {
    const auto bound = std::find_if(scope_->types.rbegin(), scope_->types.rend(),
                                    [&](const auto& each) { return each.first == name.text; });
    if (bound != scope_->types.rend()) return is(bound->second, Kind::Enum) ? bound->second : nullptr;
  }
  if (only == nullptr && scope_->model_declaration != nullptr) {
    const auto [enums, fresh] = enums_of_models_.try_emplace(scope_->model_declaration);
    if (fresh) {
      for (const Declaration& member : scope_->model_declaration->members) {
        if (member.kind == Declaration::Enum) enums->second.emplace(member.name.text, &member);
      }
    }
    const auto found = enums->second.find(name.text);
    if (found != enums->second.end()) return enumeration(*found->second->type, name.text);
  }
  const Global global = find_global(name, {Declaration::Enum, Declaration::Struct}, only);
  if (global.declaration == nullptr || global.declaration->kind != Declaration::Enum) return nullptr;
  return enumeration(*global.declaration->type, name.text);
}

Type Checker::enumeration(const ast::Type& type, const std::string& name) {
  Type& known = enums_[type.where];
  if (known != nullptr) return known;
  refuse_duplicates(type.members);
  std::vector<std::string> members;
  members.reserve(type.members.size());
  for (const ast::Name& member : type.members) members.push_back(member.text);
  known = program_.types->add_enum(name, members);
  for (std::size_t at = 0; at < members.size(); ++at) enum_members_.emplace(std::pair(known, members[at]), at);
  return known;
}

void Checker::note_depth(Type type, const std::vector<Type>& arguments, Location where) {
  int depth = 0;
  for (const Type argument : arguments) depth = std::max(depth, type_depths_[argument] + 1);
  type_depths_[type] = depth;
  if (depth <= limits::type_nesting) return;
  error(where, Diag::TypeTooDeep);
  throw CompileFailure();
}

Type Checker::list_of(Type element, Location where) {
  const Type list = program_.types->list_of(element);
  note_depth(list, {element}, where);
  return list;
}

Type Checker::map_of(Type key, Type value, Location where) {
  require_ordered(key, where);
  const Type map = program_.types->map_of(key, value);
  note_depth(map, {key, value}, where);
  return map;
}

void Checker::require_ordered(Type type, Location where) {
  if (!is_ordered(type)) fail(where, Diag::NotOrdered, type->name);
}

TypeBindings Checker::type_arguments(const Declaration& generic, const ast::Type& written) {
  if (written.arguments.size() != generic.type_parameters.size()) {
    fail(written.where, Diag::TypeArguments, generic.name.text,
         counted(generic.type_parameters.size(), "type argument"), written.arguments.size());
  }
  TypeBindings types;
  for (const ast::Type& argument : written.arguments) {
    const std::string& name = generic.type_parameters[types.size()].text;
    types.emplace_back(name, resolve(argument));
  }
  return types;
}

std::string Checker::generic_name(const std::string& name, const TypeBindings& types) {
  std::string arguments;
  for (const auto& [parameter, type] : types) arguments += (arguments.empty() ? "<" : ", ") + std::string(type->name);
  return types.empty() ? name : name + arguments + ">";
}

Type Checker::struct_type(const Global& global, const TypeBindings& types, Location where) {
  const Declaration& declared = *global.declaration;
  const auto [entry, fresh] =
      structs_.try_emplace({&declared, nullptr, types_of(types)}, StructInstance{&declared, {global.module, types}});
  StructInstance& instance = entry->second;
  if (fresh && !types.empty())
    instance.around.instantiation = instantiation(where, generic_name(declared.name.text, types));
  if (instance.progress == Progress::Running) {
    error(where, Diag::Circular, declared.name.text)
        .help("a struct may not contain itself, even through a list or map; keep indices into a list instead");
    throw Abandon();
  }
  once(instance.progress, {declared.name.text, where}, [&] { define_struct(instance); });
  return instance.type;
}

void Checker::define_struct(StructInstance& instance) {
  const Declaration& declared = *instance.declaration;
  const Entered entered(scope_, instance.around, nullptr);
  std::vector<ast::Name> names;
  std::vector<std::pair<std::string, Type>> fields;
  bool complete = true;
  for (const Declaration& member : declared.members) {
    names.push_back(member.name);
    if (member.kind != Declaration::Field) continue;
    instance.fields.push_back(&member);
    complete = attempt([&] { fields.emplace_back(member.name.text, resolve(*member.type)); }) && complete;
  }
  refuse_duplicates(names);
  if (!complete) throw Abandon();
  instance.type = add_struct(generic_name(declared.name.text, instance.around.types), fields, declared.where);
  note_depth(instance.type, types_of(instance.around.types), declared.where);
  struct_of_[instance.type] = &instance;

  for (std::size_t field = 0; field < fields.size(); ++field) {
    if (!instance.fields[field]->value) continue;
    pending_.emplace_back([this, &instance, field] {
      Type type = instance.type->fields[field].type;
      const FunctionId initial =
          define_value(instance.around, instance.fields[field]->name, *instance.fields[field]->value, type);
      program_.structs[program_.struct_index.at(instance.type)].fields[field] = oblige(initial, "a field's default");
    });
  }
  // A generic struct's methods are checked when they are called, as not all need suit every type argument.
  for (const Declaration& member : declared.members) {
    if (member.kind != Declaration::Function || !member.type_parameters.empty() || !instance.around.types.empty())
      continue;
    pending_.emplace_back([this, &instance, &member] {
      Surroundings around = instance.around;
      around.structure = &instance;
      function_instance(around, member, parameter_types(around, member), {});
    });
  }
}

Type Checker::add_struct(const std::string& name, const std::vector<std::pair<std::string, Type>>& fields,
                         Location where) {
  const Type type = program_.types->add_struct(name, fields);
  if (type->size > limits::struct_bytes) {
    fail(where, Diag::TooLarge,
         fmt::format("`{}` is too large: the limit for a struct is 64 KiB; keep its data in a list", name));
  }
  program_.struct_index[type] = program_.structs.size();
  program_.structs.push_back({type, std::vector<FunctionId>(fields.size())});
  return type;
}

}  // namespace devsc
