#include "runtime/fmi/variables.h"

#include <cmath>
#include <set>

#include "runtime/data/forms.h"
#include "runtime/data/scalar.h"
#include "runtime/data/value_text.h"
#include "runtime/kernel/checkpoint/format.h"

namespace devs::fmi {
namespace {

Form form_of(const TypeInfo& type) {
  switch (type.kind) {
    case Kind::Bool: return Form::Boolean;
    case Kind::Int: return Form::Int64;
    case Kind::Real:
    case Kind::Time: return Form::Float64;
    case Kind::Enum: return Form::Enumeration;
    case Kind::String: return Form::String;
    case Kind::List:
    case Kind::Map:
    case Kind::Struct: break;
  }
  return Form::Json;
}

// With the defaults of a struct's fields.
std::vector<Word> initial_value(const TypeInfo* type) {
  std::vector<Word> words;
  if (type == nullptr) return words;
  if (!is_record(*type)) append_blank(*type, words);
  for (const FieldInfo& field : is_record(*type) ? type->fields : Span<FieldInfo>()) append_initial(field, words);
  return words;
}

class Lister {
 public:
  explicit Lister(Interface& interface) : interface_(interface) {}

  // Whoever comes first keeps a name.
  std::string claim(std::string name) {
    while (!names_.insert(name).second) name += '_';
    return name;
  }

  void add(Group group, const std::string& name, const Word* start) {
    std::vector<Variable>& variables = interface_.variables;
    group.first = variables.size();
    add_leaves(group.role, name, group.type, start);
    group.end = variables.size();
    if (group.role == Role::Output)
      variables.push_back({claim(name + ".count"), Role::Count, Form::Int64, nullptr, {0}, interface_.groups.size()});
    interface_.groups.push_back(group);
  }

  void add_port(Role role, std::uint32_t number, const PortInfo& port) {
    const std::string name = claim(port.name);
    const std::vector<Word> start = initial_value(port.type);
    if (port.length < 0) add({role, number, 0, port.type}, name, start.data());
    for (std::uint32_t lane = 0; lane < port.length; ++lane)
      add({role, number, lane, port.type}, name + "[" + std::to_string(lane) + "]", start.data());
  }

 private:
  const Word* add_leaves(Role role, const std::string& name, const TypeInfo* type, const Word* start) {
    if (type != nullptr && is_record(*type) && type->fields.size > 0) {
      for (const FieldInfo& field : type->fields)
        start = add_leaves(role, claim(name + "." + field.name), field.type, start);
      return start;
    }
    const Word* end = skip_value(type, start);
    interface_.variables.push_back({name, role, type == nullptr ? Form::Int64 : form_of(*type), type,
                                    type == nullptr ? std::vector<Word>{0} : std::vector(start, end),
                                    interface_.groups.size()});
    return end;
  }

  Interface& interface_;
  std::set<std::string> names_;
};

}  // namespace

Interface::Interface(const ModelInfo& model) {
  variables = {{"", Role::Clock, Form::Float64, nullptr, {0}}, {"", Role::Seed, Form::UInt64, nullptr, {0}}};
  Lister lister(*this);
  for (std::uint32_t port = 0; port < model.inputs.size; ++port) lister.add_port(Role::Input, port, model.inputs[port]);
  for (std::uint32_t port = 0; port < model.outputs.size; ++port) {
    first_output_groups.push_back(groups.size());
    lister.add_port(Role::Output, port, model.outputs[port]);
  }
  for (std::uint32_t number = 0; number < model.parameters.size; ++number) {
    const ParameterInfo& parameter = model.parameters[number];
    if (parameter.settable != 0 && parameter.type != nullptr)
      lister.add({Role::Parameter, number, 0, parameter.type}, lister.claim(parameter.name), parameter.value);
  }
  for (std::uint32_t number = 0; number < model.reports.size; ++number) {
    const ReportInfo& report = model.reports[number];
    lister.add({Role::Report, number, 0, report.type}, lister.claim(report.name), initial_value(report.type).data());
  }
  variables[clock].name = lister.claim("time");
  variables[seed].name = lister.claim("seed");
}

std::string text_of(const Variable& variable, const std::vector<Word>& value, Int decimals) {
  return value_text(variable.type, value.data(), variable.form == Form::Json ? Style::Json : Style::Str, decimals);
}

double number_of(const Variable& variable, Word value, Int decimals) {
  if (variable.type == nullptr || variable.type->kind == Kind::Real) return std::bit_cast<double>(value);
  const auto time = static_cast<Time>(value);
  return time == time_inf ? INFINITY : static_cast<double>(static_cast<long double>(time) / ticks_per_second(decimals));
}

std::string token_of(const ModelInfo& model) { return "devsc-" + std::to_string(digest_of(model.source)); }

}  // namespace devs::fmi
