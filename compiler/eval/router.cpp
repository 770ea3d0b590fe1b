#include "compiler/eval/router.h"

#include "compiler/eval/transitions.h"

namespace devsc {

void Router::send(const Endpoint& start, const Value& value) {
  sender_ = start.instance;
  route(start, value);
}

void Router::route(const Endpoint& port, const Value& value) {
  const Value carried = wiring_.port(port).type != nullptr ? value : Value();
  pass(port, carried);
  const Instance& instance = wiring_[port.instance];
  if (port.output && wiring_.is_element(port.instance))
    code_.cursor(instance.parent, Op::SenderIndex, instance.declaration) = wiring_.indices(port.instance)[0];
  follow(wiring_.links_from(wiring_.port_id(port)), {port, port.output ? instance.parent : port.instance, carried});
}

void Router::follow(std::span<const Link> links, const Passing& message) {
  for (std::size_t at = 0; at < links.size(); at += 1 + wiring_.body(links[at]).size()) {
    const Coupling& coupling = wiring_.coupling(links[at]);
    code_.spend(sizeof(PortValue), Node{.where = coupling.where});
    coupling.action == Coupling::Loop ? repeat(links[at], message) : carry(links[at], message);
  }
}

void Router::repeat(const Link& loop, const Passing& message) {
  Int& cursor = code_.cursor(message.owner, Op::LoopIndex, loop.coupling);
  // A message that leaves the owner may come back into this same loop.
  const Int outer = cursor;
  for (const InstanceId element : wiring_.array(message.owner, *wiring_.coupling(loop).target.component).elements) {
    cursor = wiring_.indices(element)[0];
    follow(wiring_.body(loop), message);
  }
  cursor = outer;
}

void Router::carry(const Link& link, const Passing& message) {
  const Coupling& coupling = wiring_.coupling(link);
  const InstanceId owner = message.owner;
  std::vector<Value> arguments;
  if (coupling.computes() && coupling.carried != nullptr) arguments.push_back(message.value);
  if (coupling.captures != nullptr) {
    const Value::Items& captures = wiring_.captures[link.captures].items();
    arguments.insert(arguments.end(), captures.begin(), captures.end());
  }
  const auto call = [&](FunctionId function) { return code_.call(function, owner, arguments); };
  if (coupling.passes_over_sender && addressed_child(coupling, owner, arguments) == message.source.instance) return;
  if (coupling.filter && !call(coupling.filter).as_bool()) return;
  if (coupling.action != Coupling::Send) {
    const Int index = call(coupling.address[0]).as_int();
    return ask_for({&coupling, owner, index, coupling.translation ? call(coupling.translation) : Value()});
  }
  std::optional<Endpoint> target = link.target ? wiring_.target(link) : address(coupling, message, arguments);
  if (!target) return;
  if (link.target) target->instance = target->output ? owner : wiring_.counterpart(owner, target->instance);
  route(*target, coupling.translation ? call(coupling.translation) : message.value);
}

std::optional<Endpoint> Router::address(const Coupling& coupling, const Passing& message,
                                        std::span<const Value> arguments) {
  const InstanceId owner = message.owner;
  Endpoint target{owner, true, coupling.target.port};
  if (coupling.target.component) {
    const InstanceId child = addressed_child(coupling, owner, arguments);
    if (!child) return {};
    if (child == message.source.instance && !wiring_.program->parallel)
      fail(coupling, owner, devs::Fault::SelfAddressed);
    target = {child, false, std::ranges::find(coupling.receivers, wiring_.model_of(child).id, &PortRef::model)->port};
  }
  if (!coupling.lane) return target;
  const Word lane = code_.call(coupling.lane, owner, arguments).as_word();
  const Word lanes = wiring_.port_length(target.instance, wiring_.port(target));
  if (lane >= lanes) fail(coupling, owner, devs::Fault::PortIndex, lane, lanes);
  target.index = lane;
  return target;
}

InstanceId Router::addressed_child(const Coupling& coupling, InstanceId owner, std::span<const Value> arguments) {
  const std::uint32_t declaration = *coupling.target.component;
  const Component& declared = wiring_.model_of(owner).components[declaration];
  const auto index_in = [&](std::size_t dimension) {
    return code_.call(coupling.address[dimension], owner, arguments).as_int();
  };
  if (declared.dynamic) return wiring_.element(owner, declaration, index_in(0));
  const ComponentArray array = wiring_.named(owner, declaration);
  Word position = coupling.captures_position() ? arguments.back().as_word() : 0;
  for (std::size_t dimension = 0; dimension < coupling.address.size(); ++dimension) {
    const Word index = index_in(dimension);
    const Extent extent = array.extents[dimension];
    const Word offset = index - static_cast<Word>(extent.lo);
    if (offset >= static_cast<Word>(extent.size))
      fail(coupling, owner, devs::Fault::ComponentIndex, index, devs::text_operand(declared.name.c_str()));
    position = position * extent.size + offset;
  }
  return array.elements[position];
}

void Router::fail(const Coupling& coupling, InstanceId owner, devs::Fault fault, Word first, Word second) const {
  std::string cause;
  devs::format_fault(devs::sink_into(cause), fault, first, second, 0);
  code_.fail(coupling.where, owner, devs::Fault::Misaddressed, devs::text_operand(wiring_.path(sender_).c_str()),
             devs::text_operand(cause.c_str()));
}

}  // namespace devsc
