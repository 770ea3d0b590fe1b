// The variables of a model as an FMI unit. The compiler describes them, and the unit serves them, by this one list.
#pragma once

#include <string>
#include <vector>

#include "runtime/kernel/model.h"

namespace devs::fmi {

enum class Role { Clock, Seed, Parameter, Input, Output, Count, Report };

// An enum is an Int64 to the functions that get and set it. Json is a String.
enum class Form { Boolean, Int64, UInt64, Float64, Enumeration, String, Json };

// A whole value, whose variables are its leaves: a parameter, one lane of a port, or a report.
struct Group {
  Role role;
  std::uint32_t number;  // among those of its kind in the model
  std::uint32_t lane;
  const TypeInfo* type;
  std::size_t first = 0, end = 0;  // in Interface::variables; an output's count is at `end`
};

struct Variable {
  std::string name;
  Role role;
  Form form;
  const TypeInfo* type;     // null for the clock, the seed, a count and a signal
  std::vector<Word> start;  // in wire form
  std::size_t group = 0;
};

// A variable's value reference is its place in the list.
struct Interface {
  explicit Interface(const ModelInfo& model);

  static constexpr std::size_t clock = 0, seed = 1;

  std::vector<Variable> variables;
  std::vector<Group> groups;
  std::vector<std::size_t> first_output_groups;  // by port
};

// A String's or a Json's text.
std::string text_of(const Variable& variable, const std::vector<Word>& value, Int decimals);
// A Float64's number.
double number_of(const Variable& variable, Word value, Int decimals);

// What a description and its unit must agree on.
std::string token_of(const ModelInfo& model);

}  // namespace devs::fmi
