#include "compiler/explore/verify/open_network.h"

#include <fmt/core.h>

#include "compiler/ir/wire.h"

namespace devsc::explore {
namespace {

class ZoneReadings : public Readings {
 public:
  ZoneReadings(const Timing& timing, ConfigId config, const Zone& zone)
      : timing_(timing), config_(config), zone_(zone) {}

  Time now(InstanceId reader, const Node& at) override {
    throw Halt{
        Halt::Undecided,
        "behaviour depends on `now`, which never repeats; measure the time with a lifetime, such as a timer that "
        "sends a signal when it is up",
        at.where, reader};
  }
  Time elapsed(Atom atom, const Node& at) override { return timing_.read_elapsed(config_, zone_, atom, at); }
  bool has_reached(ClockId clock, Time lifetime) override { return is_imminent(zone_, clock, lifetime); }

 private:
  const Timing& timing_;
  ConfigId config_;
  const Zone& zone_;
};

}  // namespace

OpenNetwork::OpenNetwork(Machine& machine, Horizons& horizons, Grain grain, bool all_ties, std::optional<Time> stride)
    : machine_(machine), timing_(machine, horizons), moves_(machine, grain, all_ties) {
  if (stride) watch_ = {watch_clock, *stride, never_compared, time_inf};
  for (std::uint32_t port = 0; port < machine.slice().network().model_of(root_instance).inputs.size(); ++port) {
    add_inputs(port);
  }
}

void OpenNetwork::add_inputs(std::uint32_t port) {
  const Network& network = machine_.slice().network();
  const Model& root = network.model_of(root_instance);
  const Port& input = root.inputs[port];
  const auto cannot_try = [&](std::string cause) {
    if (!untried_input_) untried_input_ = std::make_shared<Halt>(Halt{Halt::Undecided, std::move(cause), input.where});
  };
  for (std::uint32_t index = 0; index < network.port_length(root_instance, input); ++index) {
    if (!root.atomic && network.links_from(network.port_id({root_instance, false, port, index})).empty()) continue;
    if (network.program->parallel) {
      return cannot_try(
          "in Parallel DEVS any bag of root inputs could arrive; feed this port from a component that uses `choose`");
    }
    const bool is_read = machine_.slice()[root_instance].reads_input[port];
    if (is_read && !is(input.type, Kind::Bool) && !is(input.type, Kind::Enum)) {
      return cannot_try(
          fmt::format("behaviour depends on a root input of type `{}`; make it a signal, a `bool` or an enum, and give "
                      "it a value in "
                      "the coupling",
                      input.type->name));
    }
    const std::size_t values = !is_read ? 1 : is(input.type, Kind::Bool) ? 2 : input.type->fields.size;
    for (std::size_t value = 0; value < values; ++value) {
      inputs_.push_back(
          machine_.atoms().add({{port, index, is_read ? Value::of_int(static_cast<Int>(value)) : blank(input.type)}}));
    }
  }
}

void OpenNetwork::arrive(const Step& step, const Zone& before, const Visit& visit) const {
  if (step.halt || !step.target) return visit(step, nullptr);
  const ClockUses uses = timing_.uses(*step.target, watch_);
  State next{{*step.target}, timing_.zone_after(step, before, uses)};
  next.zone.let_time_pass(uses);
  next.zone.extrapolate(uses);
  visit(step, &next);
}

void OpenNetwork::start(const Visit& visit) {
  machine_.start([&](const Step& step) { arrive(step, Zone(), visit); });
}

void OpenNetwork::expand(const State& state, const Visit& visit) {
  const ConfigId config = state.place.config;
  if (machine_[config].stopped) return;
  const Moves::Visit take = [&](const Move& move, const Zone& zone) {
    ZoneReadings readings(timing_, config, zone);
    const auto go_on = [&](const Step& step) { arrive(step, zone, visit); };
    machine_.perform(config, move, readings, std::cref(go_on));
  };
  moves_.for_each_internal(config, state.zone, take);
  for (const BagId input : inputs_) moves_.for_each_with_inputs(config, state.zone, input, take);
  if (untried_input_) visit({.move = {Move::Input}, .halt = untried_input_}, nullptr);
  if (!watch_) return;
  if (Zone zone = state.zone; zone.at_least(watch_->clock, watch_->lower)) {
    arrive({.move = {Move::Wait}, .target = config, .progress = true}, zone, visit);
  }
}

}  // namespace devsc::explore
