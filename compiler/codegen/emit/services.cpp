// Operations that are one call of the kernel each.
#include <algorithm>

#include "compiler/codegen/emit/code_emitter.h"

namespace devsc {

using V = Emitter::V;

V CodeEmitter::text_operation(const Node& node) {
  const std::vector<Operand> operands = evaluate_operands(node);
  V text = spill(string_type, operands[0].value);
  V result = stack_space(node.type->size);
  switch (node.text_operation()) {
    case TextOperation::Byte:
      store(int_type, result, kernel_at("text_byte", node.where, {text, operands[1].value}));
      break;
    case TextOperation::Cut:
      kernel_at("text_cut", node.where, {result, text, operands[1].value, operands[2].value});
      break;
    case TextOperation::Find:
      store(int_type, result, kernel("text_find", {text, spill(string_type, operands[1].value), operands[2].value}));
      break;
    case TextOperation::Parse: kernel_at("text_parse", node.where, {result, unit.type_info(node.type), text}); break;
  }
  drop(operands);
  return load(node.type, result);
}

V CodeEmitter::coupled(const Node& node) {
  const Network& network = blueprint.network;
  std::vector<devs::Handle> handles;
  bool all = true;
  for (std::size_t index = 0; index < network.instances.size(); ++index) {
    if (network.instances[index].model != id) continue;
    const bool is_coupled = network.is_coupled(InstanceId(index), node.index);
    if (is_coupled) handles.push_back(blueprint.handles[index]);
    all = all && is_coupled;
  }
  if (handles.empty() || all) return getInt1(!handles.empty());
  std::ranges::sort(handles);
  return kernel("is_among", {run, self, unit.data(handles), word(handles.size())});
}

V CodeEmitter::serve(const Node& node) {
  std::vector<Operand> operands = evaluate_operands(node);
  operands.resize(2);
  V first = operands[0].value;
  V second = operands[1].value;
  switch (node.service()) {
    case Service::Turn: kernel_at("turn", node.where, {unit.text(node.value.text())}); break;
    case Service::Waits:
    case Service::Ends:
      if (blueprint.plan.traced != 0) kernel_at("trace_wait", node.where, {getInt1(node.service() == Service::Ends)});
      break;
    case Service::Holding:
      if (blueprint.plan.has_windows != 0) kernel("holding", {run, first});
      break;
    case Service::RunIsOver: return kernel("is_over", {run});
    case Service::Window: kernel("open_window", {self}); break;
    case Service::StreamFamily: return kernel("stream_family", {streams_, first, second});
    case Service::NewStream: return kernel("new_stream", {first, second});
    case Service::GetStream: return kernel("get_stream", {streams_, first});
    case Service::SetStream: kernel("set_stream", {streams_, first, second}); break;
  }
  return nullptr;
}

}  // namespace devsc
