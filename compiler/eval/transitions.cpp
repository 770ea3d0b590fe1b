#include "compiler/eval/transitions.h"

#include <array>
#include <utility>

namespace devsc {

void Transitions::initial(InstanceId instance) {
  const Model& model = network_.model_of(instance);
  for (std::uint32_t variable = 0; variable < model.state_count(); ++variable) {
    const FunctionId initialiser = model.fields[model.first_state + variable].initialiser;
    if (initialiser) state(instance)[variable] = evaluator_.call(initialiser, instance);
  }
  call_if_present(model.init, instance);
  restart(instance);
}

Bag Transitions::output(InstanceId instance) {
  emitted_.clear();  // of an `output` that was abandoned
  run_output(instance);
  return std::exchange(emitted_, {});
}

void Transitions::internal(InstanceId instance) {
  call_if_present(network_.model_of(instance).internal, instance);
  restart(instance);
}

void Transitions::external(InstanceId instance, const Bag& bag) {
  const Model& model = network_.model_of(instance);
  arrived_ = &bag;
  if (model.external) return external_event(instance, model.external, {});
  for (const PortValue& message : bag) {
    const Port& port = model.inputs[message.port];
    std::array<Value, 2> arguments;
    std::size_t count = 0;
    if (port.length_field) arguments[count++] = Value::of_int(message.index);
    if (port.type != nullptr) arguments[count++] = message.value;
    external_event(instance, port.handler, {arguments.data(), count});
  }
}

void Transitions::confluent(InstanceId instance, const Bag& bag) {
  const Model& model = network_.model_of(instance);
  switch (model.confluence) {
    case Confluence::InternalFirst:
      internal(instance);
      external(instance, bag);
      break;
    case Confluence::ExternalFirst:
      external(instance, bag);
      internal(instance);
      break;
    case Confluence::Block:
      arrived_ = &bag;
      evaluator_.call(model.confluent, instance);
      restart(instance);
      break;
  }
}

void Transitions::call_if_present(FunctionId member, InstanceId instance) {
  if (member) evaluator_.call(member, instance);
}

void Transitions::external_event(InstanceId instance, FunctionId handler, std::span<const Value> arguments) {
  kept_ = false;
  evaluator_.call(handler, instance, arguments);
  kept_ ? keep_lifetime(instance) : restart(instance);
}

void Transitions::run_output(InstanceId instance) { call_if_present(network_.model_of(instance).output, instance); }

Time Transitions::next_lifetime(InstanceId instance) {
  const FunctionId ta = network_.model_of(instance).ta;
  const Time lifetime = ta ? evaluator_.call(ta, instance).as_int() : time_inf;
  if (lifetime < 0) evaluator_.fail((*network_.program)[ta].where, instance, devs::Fault::NegativeLifetime, lifetime);
  return lifetime;
}

void Transitions::restart(InstanceId instance) {
  end_lifetime(instance);
  begin_lifetime(instance, next_lifetime(instance));
}

Value Transitions::bag(const Endpoint& input) {
  Value::Items values;
  for (const PortValue& message : *arrived_) {
    if (message.port == input.port && message.index == input.index) values.push_back(message.value);
  }
  return Value::of_items(std::move(values));
}

void Transitions::emit(const Endpoint& output, Value value) {
  emitted_.push_back({output.port, output.index, std::move(value)});
}

}  // namespace devsc
