// The language's types, names and values in C.
#pragma once

#include <map>
#include <set>

#include "compiler/ir/value.h"

namespace devsc {

// Whether C, C++ or their usual headers give this name a meaning that a member of a struct could not hide.
bool is_reserved_in_c(const std::string& name);
// Throws devs::InputError unless this can start a library's names and be the name of its type.
void check_prefix(const std::string& prefix);

class CTypes {
 public:
  explicit CTypes(std::string prefix) : prefix_(std::move(prefix)) {}

  // `prefix_name`, with as many `_` after it as make it unique.
  std::string claim(const std::string& name);

  // Declares the type, and all that it needs, if they are new.
  std::string name(Type type);
  // The members of a C struct with these fields.
  std::string members(const std::vector<std::pair<std::string, Type>>& fields);
  std::vector<std::string> member_names(const std::vector<std::pair<std::string, Type>>& fields) const;
  // An initialiser for a variable with static storage.
  std::string initialiser(Type type, const Value& value);

  const std::string& declarations() const { return declarations_; }

 private:
  std::string declare(Type type, const std::string& stem);
  std::string enumerators(Type type, const std::string& stem);
  void declare_enum(const std::string& declared, const std::string& body);
  void declare_parts(Type variant, const std::string& stem);

  std::string prefix_;
  std::set<std::string> claimed_;
  std::map<Type, std::string> names_, entry_names_;
  std::string declarations_;
};

}  // namespace devsc
