#include <fmt/format.h>

#include <functional>

#include "compiler/ir/print.h"
#include "compiler/ir/wire.h"

namespace devsc {
namespace {

class ClosurePrinter {
 public:
  ClosurePrinter(const Closure& closure, std::ostream& out)
      : closure_(closure), network_(*closure.network), program_(*network_.program), out_(out) {}

  void run() {
    out_ << fmt::format("closure of {}: {} DEVS, {} atomic component{}\n\ncomponents\n", program_[program_.root].name,
                        program_.parallel ? "Parallel" : "classic", network_.atomic_count,
                        network_.atomic_count == 1 ? "" : "s");
    for_each_atomic([&](InstanceId instance) { print_component(instance); });
    out_ << "\nroutes\n";
    for_each_port(root_instance, false, [&](const Endpoint& input) {
      closure_.for_each_route_into(input, [&](const Route& route) { print_route(name(input), route); });
    });
    for_each_atomic([&](InstanceId instance) {
      for_each_port(instance, true, [&](const Endpoint& output) {
        closure_.for_each_route_from(output, [&](const Route& route) { print_route(name(output), route); });
      });
    });
    for (std::size_t id = 0; id < network_.instances.size() && !closure_.gates.empty(); ++id)
      print_gates(InstanceId(id));
    print_ties();
  }

 private:
  void for_each_atomic(const std::function<void(InstanceId)>& visit) const {
    for (std::size_t id = 0; id < network_.instances.size(); ++id) {
      if (network_.model_of(InstanceId(id)).atomic) visit(InstanceId(id));
    }
  }

  void for_each_port(InstanceId instance, bool output, const std::function<void(const Endpoint&)>& visit) const {
    const std::vector<Port>& ports = output ? network_.model_of(instance).outputs : network_.model_of(instance).inputs;
    for (std::uint32_t port = 0; port < ports.size(); ++port) {
      for (std::uint32_t index = 0; index < network_.port_length(instance, ports[port]); ++index)
        visit({instance, output, port, index});
    }
  }

  std::string name(const Endpoint& port) const {
    return (port.instance == root_instance ? "" : network_.path(port.instance) + ".") + network_.port_name(port);
  }

  bool is_in_pattern(InstanceId instance) const {
    while (instance != root_instance && !network_.is_pattern(instance)) instance = network_[instance].parent;
    return instance != root_instance;
  }

  void print_gates(InstanceId instance) {
    for (const bool output : {false, true}) {
      for_each_port(instance, output, [&](const Endpoint& port) {
        if (instance == root_instance || !closure_.gates.contains({network_[instance].model, output, port.port}))
          return;
        closure_.for_each_route_into(port, [&](const Route& route) { print_route(name(port), route); });
      });
    }
  }

  // `desk[?].job`, `new agent[?]`
  std::string open_target(const Link& link) const {
    const Coupling& coupling = network_.coupling(link);
    const std::string within = link.instance == root_instance ? "" : network_.path(link.instance) + ".";
    std::string text = within;
    if (coupling.captures_position()) {
      text = network_.path(network_.possible_targets(link)[0].instance);
    } else if (coupling.target.component) {
      text += network_.model_of(link.instance).components[*coupling.target.component].name + "[?]";
    }
    if (coupling.action != Coupling::Send) return (coupling.action == Coupling::New ? "new " : "delete ") + text;
    const Model& receiver = program_[coupling.target.model];
    const Port& port = (coupling.target.component ? receiver.inputs : receiver.outputs)[coupling.target.port];
    return text + (coupling.target.component ? "." : "") + port.name + (coupling.lane ? "[?]" : "");
  }

  void print_component(InstanceId instance) {
    const Model& model = network_.model_of(instance);
    std::string arguments;
    for (std::uint32_t index = 0; index < model.parameter_count; ++index) {
      const Field& field = model.fields[index];
      const auto style = field.type == string_type ? devs::Style::Json : devs::Style::Str;
      const bool is_known = field.is_const || !is_in_pattern(instance);
      const std::string value = field.is_function ? "fn"
                                : field.is_model  ? field.type->name
                                : !is_known
                                    ? "?"
                                    : to_text(field.type, network_.field(instance, index), style, program_.decimals);
      arguments +=
          fmt::format("{}{} = {:.60}{}", index > 0 ? ", " : "", field.name, value, value.size() > 60 ? "..." : "");
    }
    out_ << fmt::format("  {} = {}({})\n", network_.path(instance), model.name, arguments);
  }

  void print_route(const std::string& source, const Route& route, const std::string& stages = "") {
    const auto go_on = [&](const std::string& so_far) {
      closure_.for_each_route_after(route, [&](const Route& next) { print_route(source, next, so_far); });
    };
    if (route.kind == Route::Exit) return go_on(stages);
    if (route.kind != Route::Stage) {
      out_ << fmt::format("  {} -> {}{}{}\n", source, name(route.at), stages, stages.empty() ? "" : ")");
      return;
    }
    const Coupling& coupling = network_.coupling(*route.link);
    std::vector<const char*> work;
    if (coupling.action == Coupling::Loop) work.push_back("for each element");
    if (coupling.filter) work.push_back("filtered");
    if (coupling.lane || !coupling.address.empty()) work.push_back("addressed");
    if (coupling.translation) work.push_back("translated");
    const std::string more = fmt::format("{}{} at line {}", stages.empty() ? "  (" : stages + ", ",
                                         fmt::join(work, " and "), coupling.where.line);
    if (route.link->target || coupling.action == Coupling::Loop) return go_on(more);
    out_ << fmt::format("  {} -> {}{})\n", source, open_target(*route.link), more);
  }

  void print_ties() {
    if (program_.parallel) {
      out_ << "\ntie order\n  all imminent components go in one step; bags follow the order of the components above\n";
      return;
    }
    out_ << "\ntie order\n";
    std::size_t rank = 0;
    for (const InstanceId instance : closure_.order) {
      if (network_.model_of(instance).atomic) out_ << fmt::format("  {}. {}\n", ++rank, network_.path(instance));
    }
    for (const auto& [instance, selection] : network_.selections) {
      for (const SelectRule& rule : selection.rules) {
        std::string imminent;
        for (const InstanceId child : rule.imminent) imminent += (imminent.empty() ? "" : ", ") + network_.path(child);
        out_ << fmt::format("  but in {}: {} when exactly {}\n", network_.path(instance), network_.path(rule.winner),
                            imminent);
      }
      if (selection.any) out_ << fmt::format("  but in {}: any child\n", network_.path(instance));
    }
  }

  const Closure& closure_;
  const Network& network_;
  const Program& program_;
  std::ostream& out_;
};

}  // namespace

void print(const Closure& closure, std::ostream& out) { ClosurePrinter(closure, out).run(); }

}  // namespace devsc
