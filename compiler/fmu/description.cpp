#include <boost/property_tree/xml_parser.hpp>
#include <cmath>
#include <map>
#include <sstream>

#include "compiler/fmu/fmu.h"
#include "runtime/data/value_text.h"
#include "runtime/fmi/variables.h"

namespace devsc {
namespace {

using boost::property_tree::ptree;
using devs::fmi::Form;
using devs::fmi::Role;
using devs::fmi::Variable;
using Attributes = std::vector<std::pair<std::string, std::string>>;

void set(ptree& element, const Attributes& attributes) {
  for (const auto& [name, value] : attributes) element.put("<xmlattr>." + name, value);
}

ptree& add(ptree& parent, const std::string& name, const Attributes& attributes = {}) {
  ptree& element = parent.add_child(name, {});
  set(element, attributes);
  return element;
}

std::string xml_number(double value) {
  return std::isnan(value) ? "NaN" : std::isinf(value) ? value > 0 ? "INF" : "-INF" : devs::real_text(value);
}

class Describer {
 public:
  explicit Describer(const devs::ModelInfo& model) : model_(model), interface_(model) {}

  std::string describe(const std::string& identifier) {
    ptree document, variables, outputs, unknowns;
    for (std::size_t reference = 0; reference < interface_.variables.size(); ++reference) {
      const Variable& variable = interface_.variables[reference];
      add_variable(variables, variable, reference);
      if (!is_output(variable)) continue;
      // An input shows in an output only after a step.
      add(outputs, "Output", {{"valueReference", std::to_string(reference)}, {"dependencies", ""}});
      add(unknowns, "InitialUnknown", {{"valueReference", std::to_string(reference)}});
    }
    outputs.insert(outputs.end(), unknowns.begin(), unknowns.end());

    ptree& root = add(document, "fmiModelDescription",
                      {{"fmiVersion", "3.0"},
                       {"modelName", model_.name},
                       {"instantiationToken", devs::fmi::token_of(model_)},
                       {"generationTool", "devsc"},
                       {"variableNamingConvention", "structured"}});
    add(root, "CoSimulation",
        {{"modelIdentifier", identifier},
         {"canGetAndSetFMUState", "true"},
         {"canHandleVariableCommunicationStepSize", "true"},
         {"mightReturnEarlyFromDoStep", "true"}});
    add(add(add(root, "UnitDefinitions"), "Unit", {{"name", "s"}}), "BaseUnit", {{"s", "1"}});
    if (!types_.empty()) root.add_child("TypeDefinitions", types_);
    ptree& categories = add(root, "LogCategories");
    for (const char* name : {"logEvents", "logStatusError"}) add(categories, "Category", {{"name", name}});
    ptree& experiment = add(root, "DefaultExperiment", {{"startTime", "0"}});
    if (model_.until != devs::time_inf) set(experiment, {{"stopTime", devs::time_text(model_.until, model_.decimals)}});
    root.add_child("ModelVariables", variables);
    root.add_child("ModelStructure", outputs);
    std::ostringstream text;
    write_xml(text, document, boost::property_tree::xml_writer_settings<std::string>(' ', 2, "UTF-8"));
    return text.str();
  }

 private:
  static bool is_output(const Variable& variable) {
    return variable.role == Role::Output || variable.role == Role::Count || variable.role == Role::Report;
  }

  void add_variable(ptree& variables, const Variable& variable, std::size_t reference) {
    static constexpr const char* elements[] = {"Boolean",     "Int64",  "UInt64", "Float64",
                                               "Enumeration", "String", "String"};
    ptree& element = add(variables, elements[static_cast<int>(variable.form)],
                         {{"name", variable.name}, {"valueReference", std::to_string(reference)}});
    const bool is_time = variable.type != nullptr && variable.type->kind == devs::Kind::Time;
    if (is_time || variable.role == Role::Clock) set(element, {{"unit", "s"}});
    if (variable.form == Form::Enumeration) set(element, {{"declaredType", declared(*variable.type)}});
    if (variable.form == Form::Json) set(element, {{"description", variable.type->name + std::string(", as JSON")}});
    if (variable.role == Role::Clock)
      return set(element, {{"causality", "independent"}, {"variability", "continuous"}});
    if (is_output(variable)) return set(element, {{"causality", "output"}, {"variability", "discrete"}});
    const bool is_input = variable.role == Role::Input;
    set(element, {{"causality", is_input ? "input" : "parameter"}, {"variability", is_input ? "discrete" : "fixed"}});
    if (variable.form == Form::String || variable.form == Form::Json) {
      add(element, "Start", {{"value", xml_text(text_of(variable, variable.start, model_.decimals))}});
      return;
    }
    const devs::Word start = variable.start[0];
    set(element, {{"start", variable.form == Form::Float64   ? xml_number(number_of(variable, start, model_.decimals))
                            : variable.form == Form::Boolean ? start != 0 ? "true" : "false"
                                                             : std::to_string(static_cast<devs::Int>(start))}});
  }

  // An attribute cannot hold control characters. The unit itself keeps the true start value.
  static std::string xml_text(std::string text) {
    std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
    return text;
  }

  // A type's name may be no variable's, nor another type's.
  std::string declared(const devs::TypeInfo& type) {
    const auto [known, fresh] =
        type_names_.try_emplace(&type, "enum " + std::to_string(type_names_.size() + 1) + " " + type.name);
    if (!fresh) return known->second;
    ptree& definition = add(types_, "EnumerationType", {{"name", known->second}});
    for (std::size_t member = 0; member < type.fields.size; ++member)
      add(definition, "Item", {{"name", type.fields[member].name}, {"value", std::to_string(member)}});
    return known->second;
  }

  const devs::ModelInfo& model_;
  const devs::fmi::Interface interface_;
  ptree types_;
  std::map<const devs::TypeInfo*, std::string> type_names_;
};

}  // namespace

std::string describe_unit(const devs::ModelInfo& model, const std::string& identifier) {
  return Describer(model).describe(identifier);
}

}  // namespace devsc
