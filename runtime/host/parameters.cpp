#include "runtime/host/parameters.h"

#include <algorithm>

#include "runtime/data/literal.h"
#include "runtime/data/load.h"
#include "runtime/data/messages.h"
#include "runtime/data/value_text.h"
#include "runtime/host/terminal.h"

namespace devs {

std::size_t find_parameter(const ModelInfo& model, const std::string& option, const std::string& name) {
  const ParameterInfo* parameter = std::ranges::find(model.parameters, name, &ParameterInfo::name);
  if (parameter != model.parameters.end()) return parameter - model.parameters.begin();
  throw InputError(option + ": " + backticked(model.name) + " has no parameter " + backticked(name) + "; it has " +
                   names_of(model.parameters));
}

std::vector<Word> read_parameter(const ModelInfo& model, const TimeBase& base, const std::string& option,
                                 const Setting& setting) {
  const ParameterInfo& parameter = model.parameters[find_parameter(model, option, setting.name)];
  if (parameter.settable == 0) {
    throw InputError(option + ": the parameter " + backticked(setting.name) +
                     (parameter.type == nullptr ? " is a function" : " is const") +
                     ", so its value is compiled in; give it to `devsc build --set`");
  }
  if (setting.text.starts_with('@')) return load_file(setting.text.substr(1), parameter.type, base);
  try {
    return read_literal(*parameter.type, setting.text, base);
  } catch (const BadValue& error) {
    throw InputError(option + " " + setting.name + ": " + error.what());
  }
}

ParameterValues::ParameterValues(const ModelInfo& model, const TimeBase& base, const std::vector<Setting>& settings)
    : values_(model.parameters.size), pointers_(model.parameters.size) {
  for (const Setting& setting : settings) {
    const std::size_t index = find_parameter(model, "--set", setting.name);
    values_[index] = read_parameter(model, base, "--set", setting);
    pointers_[index] = values_[index].data();
  }
}

std::string describe_parameters(const ModelInfo& model) {
  if (model.parameters.size == 0) return "The model has no parameters.";
  TextRows rows;
  for (const ParameterInfo& parameter : model.parameters) {
    std::string line = parameter.type == nullptr ? "fn" : parameter.type->name;
    if (parameter.type != nullptr && parameter.value != nullptr) {
      line += " = " + printable(value_text(parameter.type, parameter.value, Style::Str, model.decimals), 60);
    }
    rows.push_back({"", parameter.name, line + (parameter.settable != 0 ? "" : " (compiled in)")});
  }
  std::string text = "Parameters:\n" + aligned(rows);
  text.pop_back();
  return text;
}

}  // namespace devs
