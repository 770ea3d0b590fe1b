#include "compiler/explore/verify/open_network.h"

#include <fmt/core.h>

#include "compiler/ir/wire.h"

namespace devsc::explore {

void Precision::fit_stride_to(const Lasso& lasso) {
  stride = std::max(stride, instants.longest());
  for (const Step& step : lasso.loop) {
    for (const Guard& guard : step.move.guards) stride = std::max(stride, guard.bound);
  }
}

OpenNetwork::OpenNetwork(Machine& machine, Precision& precision, Grain grain, bool all_ties, Watch watch)
    : machine_(machine),
      instants_(precision.instants),
      timing_(machine, precision.horizons, &precision.instants),
      moves_(machine, grain, all_ties),
      grain_(grain),
      watch_(watch) {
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

std::optional<ClockUse> OpenNetwork::watch_use(bool is_waiting) const {
  if (watch_.kind == Watch::SinceStart) return ClockUse{watch_clock, never_compared, time_inf, time_inf};
  if (watch_.kind == Watch::None || (watch_.kind == Watch::Waiting && !is_waiting)) return std::nullopt;
  return ClockUse{watch_clock, watch_.span, never_compared, time_inf};
}

// Of all the triggers that wait for the goal, only the oldest matters.
Place OpenNetwork::place_after(Step& step, const Place& source) const {
  Place place{.config = step.target.value_or(0), .marks = step.marks};
  place.is_waiting = (source.is_waiting || step.marks.trigger) && !step.marks.goal;
  if (watch_.kind == Watch::Waiting) step.progress = place.is_waiting && !source.is_waiting;
  return place;
}

void OpenNetwork::arrive(Step& step, const Place& source, const Zone& before, const Visit& visit) {
  if (step.halt || !step.target) return visit(step, nullptr);
  if (step.move.kind != Move::Start) instants_.note_step(source.config, step);
  if (step.move.kind != Move::Wait && machine_.needs_zone(*step.target))
    return judge_by_cases(step, source, before, visit);
  const Place place = place_after(step, source);
  const ClockUses uses = timing_.uses(place.config, watch_use(place.is_waiting));
  State next{place, timing_.zone_after(step, before, uses)};
  next.zone.let_time_pass(uses);
  next.zone.extrapolate(uses);
  visit(step, &next);
}

// Conditions do not read `now`, so what they say just after the step stays true while time passes.
void OpenNetwork::judge_by_cases(Step& step, const Place& source, const Zone& before, const Visit& visit) {
  const ConfigId target = step.target.value_or(0);
  step.progress = watch_.kind == Watch::Waiting && !source.is_waiting;
  const Zone after = timing_.zone_after(step, before, timing_.uses(target, watch_use(true)));
  Cases cases(instants_, grain_, target, after);
  do {
    const Judgement judgement = machine_.judge(target, &cases);
    Step judged = step;
    judged.halt = judgement.halt;
    judged.marks = judgement.marks;
    judged.later_tests = cases.tests();
    const Place place = place_after(judged, source);
    const ClockUses uses = timing_.uses(target, watch_use(place.is_waiting));
    State next{place, cases.zone().carried_over(uses, {})};
    next.zone.let_time_pass(uses);
    next.zone.extrapolate(uses);
    visit(judged, judged.halt ? nullptr : &next);
  } while (cases.next());
}

void OpenNetwork::start(const Visit& visit) {
  machine_.start([&](Step& step) { arrive(step, Place(), Zone(), visit); });
}

void OpenNetwork::expand(const State& state, const Visit& visit) {
  const ConfigId config = state.place.config;
  if (machine_[config].stopped) return;
  const Moves::Visit take = [&](const Move& move, const Zone& zone) {
    Cases cases(instants_, grain_, config, zone);
    const auto go_on = [&](Step& step) {
      step.tests = cases.tests();
      arrive(step, state.place, cases.zone(), visit);
    };
    do {
      machine_.perform(config, move, cases, std::cref(go_on));
    } while (cases.next());
  };
  moves_.for_each_internal(config, state.zone, take);
  for (const BagId input : inputs_) moves_.for_each_with_inputs(config, state.zone, input, take);
  if (untried_input_) visit({.move = {Move::Input}, .halt = untried_input_}, nullptr);
  if (watch_.kind != Watch::Progress) return;
  if (Zone zone = state.zone; zone.at_least(watch_clock, watch_.span)) {
    Step pause{.move = {Move::Wait}, .target = config, .progress = true, .marks = state.place.marks};
    arrive(pause, state.place, zone, visit);
  }
}

}  // namespace devsc::explore
