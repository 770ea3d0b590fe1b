#include "compiler/library/c_api.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/library/c_types.h"
#include "runtime/data/embedded.h"

DEVS_EMBEDDED(devs_common_template)
DEVS_EMBEDDED(devs_externs_template)
DEVS_EMBEDDED(devs_header_template)
DEVS_EMBEDDED(devs_wrappers_template)

namespace devsc {
namespace {

// The names that header.h.in declares after the prefix.
constexpr const char* fixed_names[] = {"params", "defaults",  "create", "clone",   "destroy", "next",
                                       "step",   "run_until", "now",    "stopped", "error",   "TICKS_PER_SECOND"};

std::string with_case(std::string text, int (*change)(int)) {
  std::ranges::transform(text, text.begin(), [change](unsigned char letter) { return change(letter); });
  return text;
}

// Replaces each @name@. What is put in is not read again.
std::string fill(std::string_view pattern, const std::map<std::string, std::string>& values) {
  std::string text;
  for (std::size_t open = 0; (open = pattern.find('@')) != std::string_view::npos;) {
    const std::size_t close = pattern.find('@', open + 1);
    text += std::string(pattern.substr(0, open)) + values.at(std::string(pattern.substr(open + 1, close - open - 1)));
    pattern.remove_prefix(close + 1);
  }
  return text + std::string(pattern);
}

class ApiWriter {
 public:
  ApiWriter(const Network& network, const std::string& prefix)
      : network_(network),
        program_(*network.program),
        root_(program_[program_.root]),
        prefix_(prefix),
        internal_(internal_prefix(prefix)),
        types_(prefix) {}

  CApi run() {
    // Functions have the first claim on a name, so that only types are ever renamed.
    for (const char* name : fixed_names) types_.claim(name);
    for (const Port& port : root_.inputs) types_.claim("send_" + port.name);
    for (const Port& port : root_.outputs) types_.claim("on_" + port.name);
    for (const Report& report : root_.reports) types_.claim("report_" + report.name);
    add_parameters();
    for (std::size_t port = 0; port < root_.inputs.size(); ++port) add_input(port);
    for (std::size_t port = 0; port < root_.outputs.size(); ++port) add_output(port);
    for (std::size_t report = 0; report < root_.reports.size(); ++report) add_report(report);
    // These came after the first release, so they give way to any name that its header had.
    for (const char* name : {"save", "load", "reseed"}) parts_[name] = types_.claim(name);
    parts_["common"] = devs_common_template();
    parts_["model"] = root_.name;
    parts_["prefix"] = prefix_;
    parts_["PREFIX"] = with_case(prefix_, std::toupper);
    parts_["internal"] = internal_;
    parts_["semantics"] = program_.parallel ? "Parallel" : "classic";
    parts_["ticks_per_second"] = std::to_string(devs::ticks_per_second(program_.decimals));
    parts_["types"] = types_.declarations();
    parts_["header"] = fill(devs_header_template(), parts_);
    return {prefix_, parts_["header"], fill(devs_wrappers_template(), parts_)};
  }

 private:
  void add_function(const std::string& comment, const std::string& signature, const std::string& body) {
    parts_["declarations"] += fmt::format("{}{};\n", comment, signature);
    parts_["definitions"] += fmt::format("{} {{ {} }}\n", signature, body);
  }

  void add_parameters() {
    std::vector<std::pair<std::string, Type>> fields;
    for (std::uint32_t index = 0; index < root_.parameter_count; ++index) {
      if (program_.settable[index]) fields.emplace_back(root_.fields[index].name, root_.fields[index].type);
    }
    parts_["parameters"] = types_.members(fields);
    const std::vector<std::string> names = types_.member_names(fields);
    std::vector<std::string> defaults;
    for (std::uint32_t index = 0; index < root_.parameter_count; ++index) {
      parts_["addresses"] += program_.settable[index] ? fmt::format("&given->{}, ", names[defaults.size()]) : "0, ";
      if (program_.settable[index])
        defaults.push_back(types_.initialiser(root_.fields[index].type, network_.field(root_instance, index)));
    }
    parts_["defaults"] = defaults.empty() ? "0" : fmt::to_string(fmt::join(defaults, ", "));
  }

  std::string lanes_comment(const Port& port) const {
    return port.length_field ? fmt::format("/* index < {} */\n", network_.port_length(root_instance, port)) : "";
  }

  // What follows the time, in a call of a port's function.
  std::string parameters(const Port& port) {
    return std::string(port.length_field ? ", size_t index" : "") +
           (port.type == nullptr ? "" : ", " + types_.name(port.type) + " value");
  }

  void add_input(std::size_t index) {
    const Port& port = root_.inputs[index];
    add_function(
        lanes_comment(port),
        fmt::format("devs_status {0}_send_{1}({0}* model, devs_time at{2})", prefix_, port.name, parameters(port)),
        fmt::format("return {}send(model, {}, at, {}, {});", internal_, index, port.length_field ? "index" : "0",
                    port.type == nullptr ? "0" : "&value"));
  }

  void add_output(std::size_t index) {
    const Port& port = root_.outputs[index];
    const std::string rest = parameters(port);
    parts_["definitions"] += fmt::format(
        "static void {0}relay{1}(void (*callback)(void), void* user, devs_time at, size_t index, const void* value) "
        "{{\n"
        "  ((void (*)(void*, devs_time{2}))callback)(user, at{3}{4});\n}}\n",
        internal_, index, rest, port.length_field ? ", index" : "",
        port.type == nullptr ? "" : fmt::format(", *(const {}*)value", types_.name(port.type)));
    add_function(lanes_comment(port),
                 fmt::format("void {0}_on_{1}({0}* model, void (*callback)(void* user, devs_time at{2}), void* user)",
                             prefix_, port.name, rest),
                 fmt::format("{0}listen(model, {1}, {0}relay{1}, (void (*)(void))callback, user);", internal_, index));
  }

  void add_report(std::size_t index) {
    const Report& report = root_.reports[index];
    add_function("",
                 fmt::format("devs_status {0}_report_{1}({0}* model, {2}* value)", prefix_, report.name,
                             types_.name(report.type)),
                 fmt::format("return {}report(model, {}, value);", internal_, index));
  }

  const Network& network_;
  const Program& program_;
  const Model& root_;
  std::string prefix_, internal_;
  CTypes types_;
  std::map<std::string, std::string> parts_{{"declarations", ""}, {"definitions", ""}, {"addresses", ""}};
};

}  // namespace

std::string write_externs(const Program& program) {
  CTypes types("devs");
  std::string declarations;
  std::set<std::string> seen;
  for (const Extern& function : program.externs) {
    if (!seen.insert(function.name).second) continue;
    const std::vector<std::string> names = types.member_names(function.parameters);
    std::vector<std::string> parameters;
    for (const auto& [name, type] : function.parameters) {
      const std::string spelled = is(type, Kind::Struct) ? "const " + types.name(type) + "*" : types.name(type);
      parameters.push_back(spelled + " " + names[parameters.size()]);
    }
    if (parameters.empty()) parameters.emplace_back("void");
    declarations += fmt::format("{} {}({});\n", function.result == nullptr ? "void" : types.name(function.result),
                                function.name, fmt::join(parameters, ", "));
  }
  return fill(devs_externs_template(), {{"common", std::string(devs_common_template())},
                                        {"types", types.declarations()},
                                        {"declarations", declarations}});
}

CApi write_c_api(const Network& network, const std::string& prefix) {
  const std::string chosen = prefix.empty() ? with_case(network.model_of(root_instance).name, std::tolower) : prefix;
  check_prefix(chosen);
  return ApiWriter(network, chosen).run();
}

}  // namespace devsc
