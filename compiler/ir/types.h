// The types of one program. Each exists once, so two are the same exactly when their pointers are.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "runtime/kernel/type_info.h"

namespace devsc {

using devs::Int;
using devs::Kind;
using devs::Time;
using devs::time_inf;
using devs::Word;

// Null where there is no value: a signal, a statement, a function without a result.
using Type = const devs::TypeInfo*;

extern const Type bool_type, int_type, real_type, time_type, string_type;

inline bool is(Type type, Kind kind) { return type != nullptr && type->kind == kind; }
inline bool is_managed(Type type) { return type != nullptr && type->managed != 0; }
inline bool is_scalar(Type type) { return type != nullptr && type->kind <= Kind::Enum; }

class TypeTable {
 public:
  Type list_of(Type element);
  Type map_of(Type key, Type value);
  Type add_enum(std::string name, const std::vector<std::string>& members);
  Type add_struct(std::string name, const std::vector<std::pair<std::string, Type>>& fields);

  // Sets FieldInfo::initial, which is known only once constants can be evaluated.
  void set_initial(Type structure, std::size_t field, std::vector<Word> value);

 private:
  const char* keep(std::string text) { return names_.emplace_back(std::move(text)).c_str(); }
  Type container(Kind kind, Type key, Type element, std::string name);
  Type add(devs::TypeInfo type, std::vector<devs::FieldInfo> fields);

  std::deque<devs::TypeInfo> types_;
  std::deque<std::string> names_;
  std::deque<std::vector<Word>> initials_;
  std::map<Type, std::vector<devs::FieldInfo>> fields_;
  std::map<std::pair<Type, Type>, Type> containers_;
};

}  // namespace devsc
