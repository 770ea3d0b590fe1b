#include "compiler/ir/signature.h"

#include "compiler/ir/wire.h"

namespace devsc {
namespace {

std::string name_of_any(const Component& declared) { return declared.name + (declared.dimensions > 0 ? "[*]" : ""); }

std::string path_of_any(const Network& network, InstanceId id) {
  if (id == root_instance) return "";
  const std::string above = path_of_any(network, network[id].parent);
  return above + (above.empty() ? "" : ".") + name_of_any(network.declaration_of(id));
}

}  // namespace

std::vector<devs::PortInfo> describe_ports(const Network& network, InstanceId instance,
                                           const std::vector<Port>& ports) {
  std::vector<devs::PortInfo> described;
  described.reserve(ports.size());
  for (const Port& port : ports) {
    described.push_back(
        {port.name.c_str(), port.type, port.length_field ? Int{network.port_length(instance, port)} : -1});
  }
  return described;
}

Signature::Signature(const Network& network, bool with_couplings) {
  const Program& program = *network.program;
  const Model& root = program[program.root];
  for (std::uint32_t index = 0; index < root.parameter_count; ++index) {
    const Field& field = root.fields[index];
    const Type type = field.is_function || field.is_model ? nullptr : field.type;
    const std::vector<Word>& value = values_.emplace_back(encode(type, network.field(root_instance, index)));
    parameters_.push_back({field.name.c_str(), type, program.settable[index] ? Word{1} : 0, value.data()});
  }
  inputs_ = describe_ports(network, root_instance, root.inputs);
  outputs_ = describe_ports(network, root_instance, root.outputs);
  for (const Report& report : root.reports) reports_.push_back({report.name.c_str(), report.type});
  for (const std::string& file : program.files) {
    if (program.sources->disk.is_real(file)) files_.push_back(file.c_str());
  }
  info_ = {root.name.c_str(),    program.decimals,     program.until,         program.parallel ? Word{1} : 0,
           network.atomic_count, span_of(parameters_), span_of(inputs_),      span_of(outputs_),
           span_of(reports_),    span_of(files_),      program.epoch.c_str(), network.patterns.empty() ? 0 : Word{1}};
  info_.is_impure = std::ranges::any_of(program.externs, &Extern::is_impure) ? 1 : 0;
  info_.source = {program.recipe.data(), program.recipe.size()};
  if (with_couplings) describe_couplings(network);
}

void Signature::describe_couplings(const Network& network) {
  const Program& program = *network.program;
  std::set<std::pair<InstanceId, std::uint32_t>> seen;
  for (const Link& link : network.links) {
    const InstanceId id = network.owner(link);
    const Coupling& coupling = network.coupling(link);
    if (coupling.action == Coupling::Loop || !seen.emplace(id, link.coupling).second) continue;
    const Model& owner = network.model_of(id);
    const auto name = [&](const PortRef& end) {
      return end.component ? name_of_any(owner.components[*end.component]) : "";
    };
    const PortRef& from = coupling.source;
    const PortRef& to = coupling.receivers.empty() ? coupling.target : coupling.receivers[0];
    coupling_names_.insert({path_of_any(network, id), name(from),
                            (from.component ? program[from.model].outputs : owner.inputs)[from.port].name,
                            name(coupling.target),
                            coupling.action == Coupling::New      ? "new"
                            : coupling.action == Coupling::Delete ? "delete"
                            : coupling.target.component           ? program[to.model].inputs[to.port].name
                                                                  : owner.outputs[to.port].name});
  }
  for (const auto& [owner, sender, output, receiver, input] : coupling_names_)
    couplings_.push_back({owner.c_str(), sender.c_str(), output.c_str(), receiver.c_str(), input.c_str()});
  info_.couplings = span_of(couplings_);
}

}  // namespace devsc
