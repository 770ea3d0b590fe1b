#include "compiler/ir/signature.h"

#include "compiler/ir/wire.h"

namespace devsc {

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

Signature::Signature(const Network& network) {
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
  for (const std::string& file : program.files) files_.push_back(file.c_str());
  info_ = {root.name.c_str(),    program.decimals,     program.until,         program.parallel ? Word{1} : 0,
           network.atomic_count, span_of(parameters_), span_of(inputs_),      span_of(outputs_),
           span_of(reports_),    span_of(files_),      program.epoch.c_str(), network.patterns.empty() ? 0 : Word{1}};
}

}  // namespace devsc
