#include "compiler/interpret/components.h"

#include <cstdio>

#include "compiler/ir/wire.h"

namespace devsc {

Components::Components(const Network& network, const devs::RunSetup& setup)
    : network_(network),
      observer_(setup.observer),
      evaluator_(*network.program, network, *this),
      states_(network.instances.size()),
      streams_(network.streams(setup.seed, setup.replication)) {}

void Components::start(InstanceId instance) {
  const Model& model = network_.model_of(instance);
  std::vector<Value>& variables = states_[instance.index()].variables;
  for (std::uint32_t field = model.first_state; field < model.fields.size(); ++field) {
    Value initial = evaluator_.call(model.fields[field].initialiser, instance);
    variables.push_back(std::move(initial));
  }
  if (model.init) evaluator_.call(model.init, instance);
  restart(instance);
}

void Components::restart(InstanceId instance) {
  const FunctionId ta = network_.model_of(instance).ta;
  TotalState& total = states_[instance.index()];
  total.in_window = false;
  total.lifetime = ta ? evaluator_.call(ta, instance).as_int() : time_inf;
  total.elapsed = 0;
  if (total.lifetime < 0)
    evaluator_.fail((*network_.program)[ta].where, instance, devs::Fault::NegativeLifetime, total.lifetime);
}

void Components::pass_time_to(Time time) {
  report_time_.reset();
  if (time == now_) return;
  for (TotalState& total : states_) total.elapsed += time - now_;
  now_ = time;
}

Bag Components::output(InstanceId instance) {
  if (const FunctionId function = network_.model_of(instance).output) evaluator_.call(function, instance);
  return std::exchange(emitted_, {});
}

void Components::internal(InstanceId instance) {
  if (const FunctionId function = network_.model_of(instance).internal) evaluator_.call(function, instance);
  restart(instance);
}

void Components::external_event(InstanceId instance, FunctionId function, std::span<const Value> arguments) {
  kept_ = false;
  evaluator_.call(function, instance, arguments);
  if (!kept_) restart(instance);
}

void Components::external(InstanceId instance, const Bag& bag) {
  bag_ = &bag;
  if (const FunctionId whole = network_.model_of(instance).external) return external_event(instance, whole, {});
  for (const Arrival& arrival : bag) {
    const Port& port = network_.port(arrival.port);
    std::vector<Value> arguments;
    if (port.length_field) arguments.push_back(Value::of_int(arrival.port.index));
    if (port.type != nullptr) arguments.push_back(arrival.value);
    external_event(instance, port.handler, arguments);
  }
}

void Components::confluent(InstanceId instance, const Bag& bag) {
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
      bag_ = &bag;
      evaluator_.call(model.confluent, instance);
      restart(instance);
      break;
  }
}

void Components::check_invariants(InstanceId instance) {
  for (const FunctionId invariant : network_.model_of(instance).invariants) {
    if (evaluator_.call(invariant, instance).as_bool()) continue;
    evaluator_.fail((*network_.program)[invariant].where, instance, devs::Fault::Invariant);
  }
}

void Components::begin_reports(Time end) {
  report_time_ = end;
  reports_.clear();
}

Value Components::report(InstanceId instance, std::uint32_t report) {
  if (const auto known = reports_.find({instance, report}); known != reports_.end()) return known->second;
  Value value = evaluator_.call(network_.model_of(instance).reports[report].function, instance);
  return reports_[{instance, report}] = std::move(value);
}

Value Components::bag(const Endpoint& input) {
  Value::Items values;
  for (const Arrival& arrival : *bag_) {
    if (arrival.port.port == input.port && arrival.port.index == input.index) values.push_back(arrival.value);
  }
  return Value::of_items(std::move(values));
}

Time Components::between(InstanceId instance, Time lo, Time hi, const Node& at) {
  if (hi == time_inf) evaluator_.fail(at.where, instance, devs::Fault::EndlessWindow, lo);
  states_[instance.index()].in_window = true;
  return choose(instance, lo, hi);
}

void Components::print(InstanceId instance, const std::string& text) {
  std::string line;
  devs::format_print_prefix(devs::sink_into(line), network_.path(instance).c_str(), report_time_.value_or(now_),
                            network_.program->decimals);
  line += text;
  if (observer_.print != nullptr) return observer_.print(observer_.context, line.c_str());
  std::fputs(line.c_str(), stderr);
}

}  // namespace devsc
