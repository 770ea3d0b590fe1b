#include "compiler/check/types.h"

#include <algorithm>

#include "compiler/check/calls.h"
#include "compiler/check/context.h"
#include "compiler/check/enums.h"
#include "compiler/check/expressions.h"
#include "compiler/check/lambdas.h"
#include "compiler/check/names.h"
#include "compiler/check/optionals.h"
#include "compiler/check/unknown_names.h"
#include "compiler/support/diagnostics/structure.h"
#include "compiler/support/diagnostics/syntax.h"
#include "compiler/support/diagnostics/values.h"
#include "compiler/support/limits.h"

namespace devsc::checking {
namespace {

bool is_ordered(Type type) {
  if (type->kind == Kind::List || type->kind == Kind::Map || is_optional(type)) return false;
  return type->kind != Kind::Struct ||
         std::ranges::all_of(type->fields, [](const devs::FieldInfo& field) { return is_ordered(field.type); });
}

void refuse_too_large(Context& context, Type type, Location where) {
  if (type->size <= limits::struct_bytes) return;
  context.fail(where, Diag::TooLarge,
               fmt::format("`{}` is too large: the limit for a struct is 64 KiB; keep its data in a list", type->name));
}

void define_struct(Context& context, StructInstance& instance, const std::string& name) {
  const Declaration& declared = *instance.declaration;
  const Entered entered(context, instance.around, nullptr);
  std::vector<ast::Name> names;
  std::vector<std::pair<std::string, Type>> fields;
  bool complete = true;
  for (const Declaration& member : declared.members) {
    names.push_back(member.name);
    if (member.kind != Declaration::Field) continue;
    instance.fields.push_back(&member);
    complete = attempt([&] { fields.emplace_back(member.name.text, resolve_type(context, *member.type)); }) && complete;
  }
  refuse_duplicates(context, names);
  if (!complete) throw Abandon();
  instance.type = add_struct(context, name, fields, declared.where);
  note_depth(context, instance.type, types_of(instance.around.types), declared.where);
  context.struct_of[instance.type] = &instance;

  for (std::size_t field = 0; field < fields.size(); ++field) {
    if (!instance.fields[field]->value) continue;
    context.pending.emplace_back([&context, &instance, field] {
      Type type = instance.type->fields[field].type;
      const FunctionId initial =
          define_value(context, instance.around, instance.fields[field]->name, *instance.fields[field]->value, type);
      context.program.structs[context.program.struct_index.at(instance.type)].fields[field] =
          restrict_effects(context, initial, "a field's default");
    });
  }
  // A generic struct's methods are checked when they are called, as not all need suit every type argument.
  for (const Declaration& member : declared.members) {
    if (member.kind != Declaration::Function || !member.type_parameters.empty() || !instance.around.types.empty())
      continue;
    context.pending.emplace_back([&context, &instance, &member] {
      Surroundings around = instance.around;
      around.structure = &instance;
      function_instance(context, around, member, parameter_types(context, around, member), {});
    });
  }
}

}  // namespace

Type resolve_type_in(Context& context, const Surroundings& around, const ast::Type& type) {
  const Entered entered(context, around, nullptr);
  return resolve_type(context, type);
}

Type resolve_type(Context& context, const ast::Type& type) {
  if (type.kind == ast::Type::Enum) {
    std::string name = "enum {";
    for (const ast::Name& member : type.members) name += (&member == type.members.data() ? " " : ", ") + member.text;
    return enum_type(context, *context.scope, type, name + " }");
  }
  if (type.kind == ast::Type::Function) context.fail(type.where, Diag::FunctionAsType);
  if (type.kind == ast::Type::Optional)
    return optional_of(context, resolve_type(context, type.arguments[0]), type.where);
  const std::string& name = type.name.text;
  const auto with_arguments = [&](std::size_t count) {
    if (type.arguments.size() != count)
      context.fail(type.where, Diag::TypeArguments, name, counted(count, "type argument"), type.arguments.size());
  };
  const auto plain = [&](Type found) {
    with_arguments(0);
    return found;
  };
  const Module* only = qualifying_module(context, type);
  if (const Type bound = only == nullptr ? bound_type(context, name) : nullptr) return plain(bound);
  if (const Type found = find_enum(context, type.name, only)) return plain(found);
  if (const Global global = find_global(context, type.name, {Declaration::Struct}, only);
      global.declaration != nullptr) {
    return struct_type(context, global, type_arguments(context, *global.declaration, type), type.where);
  }
  if (only != nullptr) fail_unknown(context, type.name, Sought::Type, only);
  for (const Type builtin : {bool_type, int_type, real_type, time_type, string_type}) {
    if (name == builtin->name) return plain(builtin);
  }
  if (name == "task") return plain(context.program.types->task());
  if (name == "model") context.fail(type.where, Diag::ModelAsType);
  if (name != "list" && name != "map") fail_unknown(context, type.name, Sought::Type);
  with_arguments(name == "list" ? 1 : 2);
  const Type first = resolve_type(context, type.arguments[0]);
  return name == "list" ? list_of(context, first, type.where)
                        : map_of(context, first, resolve_type(context, type.arguments[1]), type.where);
}

Type bound_type(Context& context, const std::string& name) {
  const TypeBindings& types = context.scope->types;
  const auto bound = std::find_if(types.rbegin(), types.rend(), [&](const auto& each) { return each.first == name; });
  return bound == types.rend() ? nullptr : bound->second;
}

std::vector<std::string> field_names(Type type) {
  std::vector<std::string> names;
  for (const devs::FieldInfo& field : type->fields) names.emplace_back(field.name);
  return names;
}

void note_depth(Context& context, Type type, const std::vector<Type>& arguments, Location where) {
  int depth = 0;
  for (const Type argument : arguments) depth = std::max(depth, context.type_depths[argument] + 1);
  context.type_depths[type] = depth;
  if (depth <= limits::type_nesting) return;
  context.error(where, Diag::TypeTooDeep);
  throw CompileFailure();
}

Type list_of(Context& context, Type element, Location where) {
  const Type list = context.program.types->list_of(element);
  note_depth(context, list, {element}, where);
  return list;
}

Type optional_of(Context& context, Type held, Location where) {
  if (is_optional(held)) context.fail(where, Diag::OptionalOfOptional, std::string(held->name) + "?");
  const Type optional = context.program.types->optional_of(held);
  note_depth(context, optional, {held}, where);
  return optional;
}

Type map_of(Context& context, Type key, Type value, Location where) {
  require_ordered(context, key, where);
  const Type map = context.program.types->map_of(key, value);
  note_depth(context, map, {key, value}, where);
  return map;
}

void require_ordered(Context& context, Type type, Location where) {
  if (is_ordered(type)) return;
  Diagnostic& unordered = context.error(where, Diag::NotOrdered, type->name);
  if (is_optional(type)) advise_on_optional(unordered);
  throw Abandon();
}

TypeBindings type_arguments(Context& context, const Declaration& generic, const ast::Type& written) {
  if (written.arguments.size() != generic.type_parameters.size()) {
    context.fail(written.where, Diag::TypeArguments, generic.name.text,
                 counted(generic.type_parameters.size(), "type argument"), written.arguments.size());
  }
  TypeBindings types;
  for (const ast::Type& argument : written.arguments) {
    const std::string& name = generic.type_parameters[types.size()].text;
    types.emplace_back(name, resolve_type(context, argument));
  }
  return types;
}

std::string generic_name(const std::string& name, const TypeBindings& types) {
  std::string arguments;
  for (const auto& [parameter, type] : types) arguments += (arguments.empty() ? "<" : ", ") + std::string(type->name);
  return types.empty() ? name : name + arguments + ">";
}

Type struct_type(Context& context, const Global& global, const TypeBindings& types, Location where) {
  const Declaration& declared = *global.declaration;
  const auto [entry, fresh] = context.structs.try_emplace({&declared, nullptr, types_of(types)},
                                                          StructInstance{&declared, {global.module, types}});
  StructInstance& instance = entry->second;
  if (fresh && !types.empty())
    instance.around.instantiation = note_instantiation(context, where, generic_name(declared.name.text, types));
  if (instance.progress == Progress::Running) {
    context.error(where, Diag::Circular, declared.name.text)
        .help("a struct may not contain itself, even through a list or map; keep indices into a list instead");
    throw Abandon();
  }
  work_out_once(context, instance.progress, {declared.name.text, where},
                [&] { define_struct(context, instance, generic_name(declared.name.text, types)); });
  return instance.type;
}

Type member_record(Context& context, const Surroundings& around, const Declaration& data, const std::string& name) {
  const Surroundings inside{around.module, around.types, around.model_declaration};
  StructInstance& instance =
      context.structs.try_emplace({&data, nullptr, types_of(around.types)}, StructInstance{&data, inside})
          .first->second;
  instance.around.instantiation = context.scope->instantiation;
  define_struct(context, instance, name);
  return instance.type;
}

Type add_struct(Context& context, const std::string& name, const std::vector<std::pair<std::string, Type>>& fields,
                Location where) {
  const Type type = context.program.types->add_struct(name, fields);
  register_struct(context, type, where);
  return type;
}

void register_struct(Context& context, Type type, Location where) {
  refuse_too_large(context, type, where);
  context.program.struct_index[type] = context.program.structs.size();
  context.program.structs.push_back({type, std::vector<FunctionId>(type->fields.size)});
}

}  // namespace devsc::checking
