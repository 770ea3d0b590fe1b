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

#include "compiler/codegen/plan/origins.h"

namespace devsc {
namespace {

constexpr Int small_value = Int{1} << 16;

// What one run of a model's `output` can send on one port.
class Emissions {
 public:
  Emissions(const Network& network, const Facts& facts, ModelId model, std::uint32_t port)
      : network_(network), program_(*network.program), facts_(facts), model_(model), port_(port) {}

  // A bound on the number of messages, and on their sum if they are ints.
  double most_by(FunctionId id) {
    if (const auto [known, is_new] = most_.try_emplace(id, HUGE_VAL); !is_new) return known->second;
    const double most = most_by(program_[id], program_[id].body);
    return most_[id] = most;
  }

  double largest_int = 0;  // in size, of all that most_by() has met

 private:
  double most_by(const Function& function, const Node& node) {
    double most = node.op == Op::Call && program_.has(node.callee(), Emits) ? most_by(node.callee()) : 0;
    for (const Node& operand : node.operands) most += most_by(function, operand);
    if (most > 0 && has_trait(node.op, trait::Loop)) return HUGE_VAL;
    if (node.op != Op::Emit || node.index != port_) return most;
    if (program_[model_].outputs[port_].type != int_type) return most + 1;
    double largest = 1;
    for_each_origin(program_, function, node.operands.back(), [&](const Node& origin) {
      const std::optional<Value> value = known_value(network_, facts_, model_, origin);
      largest = value ? std::max(largest, std::abs(static_cast<double>(value->as_int()))) : HUGE_VAL;
    });
    largest_int = std::max(largest_int, largest);
    return most + largest;
  }

  const Network& network_;
  const Program& program_;
  const Facts& facts_;
  ModelId model_;
  std::uint32_t port_;
  std::map<FunctionId, double> most_;  // without a bound while it is being found, which covers recursion
};

// A port's lists stand in the block itself if their size is fixed, or if nothing follows its one list.
void lay_out(Sender& sender, std::uint32_t word) {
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
      facts_(facts),
      keyed_(*closure.network),
      surveyed_(closure.network->links.size() + 2 * std::size_t{closure.network->port_count}) {
  const Network& network = *closure.network;
  for (const ModelId id : facts.used) {
    Sender& sender = senders_[id];
    for (std::uint32_t port = 0; program_[id].atomic && port < program_[id].outputs.size(); ++port)
      add_slot(sender, program_[id], true, port);
  }
  for (const Gate& gate : closure.gates) add_slot(senders_[gate.model], program_[gate.model], gate.output, gate.port);
  for (std::uint32_t port = 0; port < program_[program_.root].inputs.size(); ++port)
    add_slot(root_inputs_, program_[program_.root], false, port);
  survey_sender(root_inputs_, root_instance);
  for (std::size_t index = 0; index < network.instances.size(); ++index)
    survey_sender(senders_.at(network.instances[index].model), InstanceId(index));
  lay_out(root_inputs_, 0);
  for (auto& [model, sender] : senders_) lay_out(sender, program_[model].atomic ? 0 : 1);
}

void Routing::add_slot(Sender& sender, const Model& model, bool output, std::uint32_t port) {
  const Port& declared = (output ? model.outputs : model.inputs)[port];
  const FunctionId code = output ? model.output : FunctionId();
  Emissions emissions(*closure_.network, facts_, model.id, port);
  const double most = code ? emissions.most_by(code) : HUGE_VAL;
  const bool small = code && declared.type == int_type && emissions.largest_int <= small_value;
  sender.push_back({&sources_.emplace_back(RouteStart{declared.type, small, most}), output, port,
                    declared.length_field.has_value()});
}

void Routing::survey_sender(const Sender& sender, InstanceId instance) {
  const Network& network = *closure_.network;
  for (const PortSlot& slot : sender) {
    RouteStart& source = *slot.source;
    Endpoint start{instance, slot.output, slot.port};
    const std::uint32_t lanes = network.port_length(instance, network.port(start));
    // An unset `lanes` means `not yet known` only until the source is seen. A port with no lanes has no list to see.
    if (!source.seen && source.lanes.value_or(lanes) == lanes) {
      source.lanes = lanes;
    } else if (source.lanes != lanes) {
      source.lanes.reset();
      source.seen = true;
    }
    for (; start.index < lanes; ++start.index)
      survey_list(source, [&](const auto& visit) { for_each_route(start, visit); });
  }
}

template <class ForEachRoute>
void Routing::survey_list(RouteStart& source, const ForEachRoute& for_each_route) {
  std::uint32_t count = 0;
  keyed_.group(for_each_route, [&](const auto& next) {
    ++count;
    survey(source, next);
  });
  note_length(source, count);
}

void Routing::survey(RouteStart& source, const Route& route) {
  Destination& end = destination(source, route);
  end.most_a_step += source.most_a_step;
  if (end.onward != nullptr) survey_onward(*end.onward, route);
}

void Routing::survey(RouteStart& source, const Switchboard& board) {
  const Coupling& coupling = closure_.network->coupling(*board.first.link);
  Destination*& end = switchboards_[&coupling];
  if (end == nullptr) {
    end = &destinations_.emplace_back(Destination{Route::Stage, (*closure_.network)[holder(board.first)].model, false,
                                                  board.first.link->coupling, coupling.carried});
    end->onward = &sources_.emplace_back(RouteStart{coupling.carried});
    end->is_switchboard = true;
    end->number = destinations_.size() - 1;
  }
  if (position(source, board) == source.destinations.size()) source.destinations.push_back(end);
  source.goes_on = true;
  for (const auto& [key, routes] : board.routes) {
    for (const Route& route : routes) survey(*end->onward, route);
    note_length(*end->onward, routes.size());
  }
}

void Routing::note_length(RouteStart& source, std::uint32_t count) {
  if (!std::exchange(source.seen, true)) source.fan_out = count;
  if (source.fan_out != count) source.fan_out.reset();
}

void Routing::survey_onward(RouteStart& source, const Route& route) {
  if (surveyed_[identity(route)]) return;
  surveyed_[identity(route)] = true;
  survey_list(source, [&](const auto& visit) { closure_.for_each_route_after(route, visit); });
}

InstanceId Routing::holder(const Route& route) const {
  return route.kind == Route::Stage ? closure_.network->owner(route.at) : route.at.instance;
}

Routing::Key Routing::key(const Route& route) const {
  const bool stage = route.kind == Route::Stage;
  const bool loops = stage && !closure_.network->body(*route.link).empty();
  return {route.kind, (*closure_.network)[holder(route)].model, !stage && route.at.output,
          stage ? route.link->coupling : route.at.port, loops ? type_in_loop(*route.link) : nullptr};
}

Type Routing::type_in_loop(const Link& loop) const {
  return closure_.network->coupling(closure_.network->body(loop).back()).carried;
}

std::size_t Routing::position(const RouteStart& source, const Route& route) const {
  const auto [kind, model, output, member, type] = key(route);
  const auto matches = [&](const Destination* end) {
    return !end->is_switchboard && end->kind == kind && end->model == model && end->output == output &&
           end->member == member &&
           (kind != Route::Stage || program_[model].couplings[member].action != Coupling::Loop || end->type == type);
  };
  return std::ranges::find_if(source.destinations, matches) - source.destinations.begin();
}

std::size_t Routing::position(const RouteStart& source, const Switchboard& board) const {
  return std::ranges::find(source.destinations, switchboards_.at(&closure_.network->coupling(*board.first.link))) -
         source.destinations.begin();
}

Destination& Routing::find_or_add(const Key& key) {
  Destination*& known = known_[key];
  if (known != nullptr) return *known;
  const auto [kind, model, output, member, type] = key;
  Destination& end = *(known = &destinations_.emplace_back(Destination{kind, model, output, member}));
  end.number = destinations_.size() - 1;
  const auto go_on_with = [&](Type carried) { end.onward = &sources_.emplace_back(RouteStart{carried}); };
  if (kind != Route::Stage) {
    const Port& port = (output ? program_[model].outputs : program_[model].inputs)[member];
    end.type = port.type;
    end.indexed = port.length_field && kind != Route::Exit;
    if (kind == Route::Tap || kind == Route::Exit) go_on_with(port.type);
    return end;
  }
  const Coupling& coupling = program_[model].couplings[member];
  end.type = coupling.action == Coupling::Loop ? type : coupling.carried;
  end.indexed = coupling.captures != nullptr;
  if (coupling.action == Coupling::Loop) go_on_with(type);
  if (!coupling.is_open()) {
    const Model& receiver = program_[coupling.target.model];
    go_on_with((coupling.target.component ? receiver.inputs : receiver.outputs)[coupling.target.port].type);
  }
  for (const PortRef& receiver : coupling.receivers) {
    if (!program_[receiver.model].atomic || facts_[receiver.model].count == 0) continue;
    Destination& input = find_or_add({Route::Input, receiver.model, false, receiver.port, nullptr});
    input.small_values = false;
    input.most_a_step = HUGE_VAL;
  }
  return end;
}

Destination& Routing::destination(RouteStart& source, const Route& route) {
  if (const std::size_t known = position(source, route); known < source.destinations.size())
    return *source.destinations[known];
  Destination* end = &find_or_add(key(route));
  end->small_values = end->small_values && source.small_values;
  source.indexed = source.indexed || end->indexed;
  source.goes_on = source.goes_on || end->onward != nullptr;
  source.destinations.push_back(end);
  return *end;
}

}  // namespace devsc
