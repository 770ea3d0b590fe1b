// The types of one program. Each exists once, so two are the same exactly when their pointers are.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "runtime/kernel/type_info.h"

namespace devsc {

using devs::Int;
using devs::Kind;
using devs::StructForm;
using devs::Time;
using devs::time_inf;
using devs::Word;

// Null where there is no value: a signal, a statement, a function without a result.
using Type = const devs::TypeInfo*;

extern const Type bool_type, int_type, real_type, time_type, string_type;

inline bool is(Type type, Kind kind) { return type != nullptr && type->kind == kind; }
inline bool is_managed(Type type) { return type != nullptr && type->managed != 0; }
inline bool is_scalar(Type type) { return type != nullptr && devs::is_scalar(type->kind); }
inline bool is(Type type, StructForm form) { return is(type, Kind::Struct) && type->form == form; }
// The T of a `T?`.
inline Type held_by(Type optional) { return optional->fields[1].type; }

class TypeTable {
 public:
  Type list_of(Type element);
  Type map_of(Type key, Type value);
  Type add_enum(std::string name, const std::vector<std::string>& members);
  Type add_struct(std::string name, const std::vector<std::pair<std::string, Type>>& fields,
                  StructForm form = StructForm::Record);
  Type optional_of(Type held);
  // An enum with data. Each member has a struct of its own, with no fields if it has no data.
  Type add_variant(const std::string& name, const std::vector<std::pair<std::string, Type>>& members);
  Type task();
  // The number by which tasks know a process of this name.
  Word process_name(const std::string& name);

  // Sets FieldInfo::initial, which is known only once constants can be evaluated.
  void set_initial(Type structure, std::size_t field, std::vector<Word> value, bool declared = false);

 private:
  const char* keep(std::string text) { return names_.emplace_back(std::move(text)).c_str(); }
  Type container(Kind kind, Type key, Type element, std::string name);
  devs::TypeInfo* add(devs::TypeInfo type, std::vector<devs::FieldInfo> fields);

  std::deque<devs::TypeInfo> types_;
  std::deque<std::string> names_;
  std::deque<std::vector<Word>> initials_;
  std::map<Type, std::vector<devs::FieldInfo>> fields_;
  std::map<std::tuple<Kind, Type, Type>, Type> containers_;
  Type task_ = nullptr;
  devs::TypeInfo* process_names_ = nullptr;
};

}  // namespace devsc
