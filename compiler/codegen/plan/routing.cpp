// One survey of every route, which finds the least that the route table must say about each. This is our own scheme;
// the routes themselves come from closure under coupling, as in docs/semantics.md.
//
// Invariant: what a RouteStart or a Destination says holds for all the lists of routes surveyed so far, in every
// component of its model. A further list can only weaken it: add a destination, set `indexed` or `goes_on`, clear
// `small_values`, raise `most_a_step`, or unset `fan_out` or `lanes` for good. So the code that is generated from the
// final state is right for each component, whatever the order of the survey.
//
// What follows a Stage or a Tap is surveyed once, however many routes lead there, so paths that meet do not multiply
// the work. Nothing is known of the values that go on from there, or of their number.
#include "compiler/codegen/plan/routing.h"

#include <algorithm>
#include <set>

namespace devsc {
namespace {

constexpr Int small_value = Int{1} << 16;

// Whether every `emit` on this port, in `function` and those that it calls, gives a small constant.
bool emits_small_values(const Program& program, FunctionId function, std::uint32_t port,
                        std::set<FunctionId>& visited) {
  bool small = true;
  if (!function || !visited.insert(function).second) return small;
  walk(program[function].body, [&](const Node& node) {
    if (node.op == Op::Call && program.functions[node.index].has(Emits)) {
      small = emits_small_values(program, FunctionId(node.index), port, visited) && small;
    }
    if (node.op != Op::Emit || node.index != port) return;
    for_each_result(node.operands.back(), [&](const Node& result) {
      small = small && result.op == Op::Literal && result.value.as_int() >= -small_value &&
              result.value.as_int() <= small_value;
    });
  });
  return small;
}

// A bound on the number of messages that running `node` sends on this port, and on their sum if they are ints.
double most_emitted(const Program& program, const Node& node, std::uint32_t port) {
  if (node.op == Op::Call && program.functions[node.index].has(Emits)) return HUGE_VAL;
  double most = 0;
  for (const Node& operand : node.operands) most += most_emitted(program, operand, port);
  if (most > 0 && (node.op == Op::While || node.op == Op::ForRange || node.op == Op::ForEach)) return HUGE_VAL;
  if (node.op != Op::Emit || node.index != port) return most;
  if (node.operands.empty() || node.operands.back().type != int_type) return most + 1;
  double largest = 1;
  for_each_result(node.operands.back(), [&](const Node& result) {
    largest =
        result.op == Op::Literal ? std::max(largest, std::abs(static_cast<double>(result.value.as_int()))) : HUGE_VAL;
  });
  return most + largest;
}

// A port's lists stand in the block itself if their size is fixed, or if nothing follows its one list.
void lay_out(Sender& sender) {
  std::uint32_t word = 0;
  for (PortSlot& slot : sender) {
    const RouteStart& source = *slot.source;
    const bool fixed = source.fan_out && source.lanes;
    slot.word = word;
    slot.direct = fixed || (&slot == &sender.back() && !slot.array);
    word += fixed ? *source.lanes * *source.fan_out * source.route_words() : 1;
  }
}

}  // namespace

Routing::Routing(const Closure& closure, const Facts& facts)
    : closure_(closure),
      program_(*closure.network->program),
      surveyed_(closure.network->links.size() + closure.network->port_count) {
  const Network& network = *closure.network;
  for (const ModelId id : facts.used) {
    if (program_[id].atomic) senders_[id] = make_sender(program_[id].outputs, program_[id].output);
  }
  root_inputs_ = make_sender(program_[program_.root].inputs, {});
  survey_sender(root_inputs_, root_instance, false);
  for (std::size_t index = 0; index < network.instances.size(); ++index) {
    const ModelId model = network.instances[index].model;
    if (program_[model].atomic) survey_sender(senders_.at(model), InstanceId(index), true);
  }
  lay_out(root_inputs_);
  for (auto& [model, sender] : senders_) lay_out(sender);
}

Sender Routing::make_sender(const std::vector<Port>& ports, FunctionId output) {
  Sender sender;
  for (const Port& port : ports) {
    std::set<FunctionId> visited;
    const bool small = output && port.type == int_type && emits_small_values(program_, output, sender.size(), visited);
    const double most = output ? most_emitted(program_, program_[output].body, sender.size()) : HUGE_VAL;
    sender.push_back({&sources_.emplace_back(RouteStart{port.type, small, most}), port.length_field.has_value()});
  }
  return sender;
}

void Routing::survey_sender(const Sender& sender, InstanceId instance, bool output) {
  const Network& network = *closure_.network;
  for (std::uint32_t port = 0; port < sender.size(); ++port) {
    RouteStart& source = *sender[port].source;
    Endpoint start{instance, output, port};
    const std::uint32_t lanes = network.port_length(instance, network.port(start));
    // An unset `lanes` means `not yet known` only until the source is seen. A port with no lanes has no list to see.
    if (!source.seen && source.lanes.value_or(lanes) == lanes) {
      source.lanes = lanes;
    } else if (source.lanes != lanes) {
      source.lanes.reset();
      source.seen = true;
    }
    for (; start.index < lanes; ++start.index) {
      survey_list(source, [&](const auto& visit) {
        output ? closure_.for_each_route_from(start, visit) : closure_.for_each_route_into(start, visit);
      });
    }
  }
}

template <class ForEachRoute>
void Routing::survey_list(RouteStart& source, const ForEachRoute& for_each_route) {
  std::uint32_t count = 0;
  for_each_route([&](const Route& route) {
    ++count;
    Destination& end = destination(source, route);
    end.most_a_step += source.most_a_step;
    if (end.onward != nullptr) survey_onward(*end.onward, route);
  });
  if (!std::exchange(source.seen, true)) source.fan_out = count;
  if (source.fan_out != count) source.fan_out.reset();
}

void Routing::survey_onward(RouteStart& source, const Route& route) {
  if (surveyed_[identity(route)]) return;
  surveyed_[identity(route)] = true;
  survey_list(source, [&](const auto& visit) { for_each_onward(route, visit); });
}

InstanceId Routing::holder(const Route& route) const {
  return route.kind == Route::Stage ? closure_.network->owner(route.at) : route.at.instance;
}

Routing::Key Routing::key(const Route& route) const {
  const bool stage = route.kind == Route::Stage;
  return {route.kind, (*closure_.network)[holder(route)].model, !stage && route.at.output,
          stage ? route.link->coupling : route.at.port};
}

std::size_t Routing::position(const RouteStart& source, const Route& route) const {
  const auto key_of = [](const Destination* end) { return Key{end->kind, end->model, end->output, end->member}; };
  return std::ranges::find(source.destinations, key(route), key_of) - source.destinations.begin();
}

Destination& Routing::destination(RouteStart& source, const Route& route) {
  if (const std::size_t known = position(source, route); known < source.destinations.size())
    return *source.destinations[known];
  Destination*& end = known_[key(route)];
  if (end == nullptr) {
    const auto [kind, model, output, member] = key(route);
    const Port& port = closure_.network->port(route.at);
    end =
        &destinations_.emplace_back(Destination{kind, model, output, member, port.type, port.length_field.has_value()});
    if (kind == Route::Stage) {
      end->type = program_[model].couplings[member].carried;
      end->indexed = program_[model].couplings[member].captures != nullptr;
    }
    if (kind == Route::Stage || kind == Route::Tap) end->onward = &sources_.emplace_back(RouteStart{port.type});
  }
  end->small_values = end->small_values && source.small_values;
  source.indexed = source.indexed || end->indexed;
  source.goes_on = source.goes_on || end->onward != nullptr;
  source.destinations.push_back(end);
  return *end;
}

}  // namespace devsc
