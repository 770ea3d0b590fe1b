#include "compiler/ir/types.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/kernel/buffer.h"

namespace devsc {
namespace {

constexpr std::size_t longest_name = 400;  // a generic's name can double at each level

constexpr devs::TypeInfo plain(Kind kind, const char* name, Word size) {
  return {kind, name, size, size, 0, nullptr, nullptr, {}};
}

constexpr devs::TypeInfo managed(Kind kind, const char* name, Type key, Type element) {
  return {kind, name, sizeof(devs::Ref), alignof(devs::Ref), 1, key, element, {}};
}

constexpr devs::TypeInfo builtins[] = {plain(Kind::Bool, "bool", 1), plain(Kind::Int, "int", 8),
                                       plain(Kind::Real, "real", 8), plain(Kind::Time, "time", 8),
                                       managed(Kind::String, "string", nullptr, nullptr)};

std::string shortened(std::string name) {
  if (name.size() > longest_name) name.replace(longest_name, std::string::npos, "...");
  return name;
}

}  // namespace

const Type bool_type = &builtins[0], int_type = &builtins[1], real_type = &builtins[2], time_type = &builtins[3],
           string_type = &builtins[4];

Type TypeTable::list_of(Type element) {
  return container(Kind::List, nullptr, element, fmt::format("list<{}>", element->name));
}

Type TypeTable::map_of(Type key, Type value) {
  return container(Kind::Map, key, value, fmt::format("map<{}, {}>", key->name, value->name));
}

Type TypeTable::container(Kind kind, Type key, Type element, std::string name) {
  Type& known = containers_[{kind, key, element}];
  if (known == nullptr) known = add(managed(kind, keep(shortened(std::move(name))), key, element), {});
  return known;
}

Type TypeTable::add_enum(std::string name, const std::vector<std::string>& members) {
  std::vector<devs::FieldInfo> fields;
  fields.reserve(members.size());
  for (const std::string& member : members) fields.push_back({.name = keep(member)});
  return add(plain(Kind::Enum, keep(std::move(name)), 4), std::move(fields));
}

Type TypeTable::add_struct(std::string name, const std::vector<std::pair<std::string, Type>>& fields, StructForm form) {
  devs::TypeInfo structure = plain(Kind::Struct, keep(shortened(std::move(name))), 0);
  structure.form = form;
  if (form == StructForm::Task) structure.names = process_names_;
  structure.alignment = 1;
  std::vector<devs::FieldInfo> laid_out;
  for (const auto& [field, type] : fields) {
    const Word offset = devs::align_up(structure.size, type->alignment);
    laid_out.push_back({keep(field), type, offset, nullptr});
    structure.size = offset + type->size;
    structure.alignment = std::max(structure.alignment, type->alignment);
    structure.managed |= type->managed;
  }
  // Even an empty struct takes a byte, so that the limit on size bounds the number of nested fields too.
  structure.size = devs::align_up(std::max<Word>(structure.size, 1), structure.alignment);
  return add(structure, std::move(laid_out));
}

Type TypeTable::optional_of(Type held) {
  Type& known = containers_[{Kind::Struct, nullptr, held}];
  if (known == nullptr)
    known = add_struct(fmt::format("{}?", held->name), {{"some", bool_type}, {"value", held}}, StructForm::Optional);
  return known;
}

Type TypeTable::add_variant(const std::string& name, const std::vector<std::pair<std::string, Type>>& members) {
  std::vector<std::string> names;
  names.reserve(members.size());
  for (const auto& member : members) names.push_back(member.first);
  std::vector<std::pair<std::string, Type>> fields{{"", add_enum(name, names)}};
  fields.insert(fields.end(), members.begin(), members.end());
  return add_struct(name, fields, StructForm::Variant);
}

Type TypeTable::task() {
  if (task_ != nullptr) return task_;
  process_names_ = add(plain(Kind::Enum, "process", 4), {});
  return task_ = add_struct("task", {{"age", int_type}, {"place", int_type}}, StructForm::Task);
}

Word TypeTable::process_name(const std::string& name) {
  task();
  std::vector<devs::FieldInfo>& names = fields_.at(process_names_);
  const Word number = std::ranges::find(names, name, &devs::FieldInfo::name) - names.begin();
  if (number == names.size()) names.push_back({.name = keep(name)});
  process_names_->fields = {names.data(), names.size()};
  return number;
}

devs::TypeInfo* TypeTable::add(devs::TypeInfo type, std::vector<devs::FieldInfo> fields) {
  devs::TypeInfo& added = types_.emplace_back(type);
  const std::vector<devs::FieldInfo>& kept = fields_[&added] = std::move(fields);
  added.fields = {kept.data(), kept.size()};
  return &added;
}

void TypeTable::set_initial(Type structure, std::size_t field, std::vector<Word> value, bool declared) {
  fields_.at(structure)[field].has_default = declared ? 1 : 0;
  fields_.at(structure)[field].initial = initials_.emplace_back(std::move(value)).data();
}

}  // namespace devsc
