#include "compiler/explore/accept/tracker.h"

namespace devsc::explore {

class Tracker::LegReadings : public Readings {
 public:
  // `unseen` says that the values of root outputs do not matter.
  LegReadings(Tracker& tracker, ConfigId config, const Zone& zone, std::optional<Time> origin, bool unseen)
      : tracker_(tracker), config_(config), zone_(zone), origin_(origin), unseen_(unseen) {}

  Time now(InstanceId reader, const Node& at) override {
    const ClockRange range = zone_.range(watch_clock);
    if ((origin_ && range.is_point()) || (unseen_ && is_moot(at))) return earliest(range, origin_.value_or(0));
    tracker_.missed_now_ = tracker_.missed_now_ || !origin_;
    throw Halt{
        Halt::Undecided,
        origin_
            ? "behaviour depends on `now` in a step whose time no row fixes; give that step a root output, or "
              "measure the time with a lifetime or a wait"
            : "behaviour depends on `now`, which differs in every round; measure the time with a lifetime or a wait",
        at.where, reader};
  }

  Time elapsed(Atom atom, const Node& at) override {
    if (unseen_ && is_moot(at)) return earliest(zone_.range(atom), 0);
    return tracker_.timing_.read_elapsed(config_, zone_, atom, at);
  }

  bool has_reached(ClockId clock, Time lifetime) override { return is_imminent(zone_, clock, lifetime); }

  // Whether a reading could have been later.
  bool guessed() const { return guessed_; }

 private:
  Time earliest(ClockRange range, Time origin) {
    guessed_ = guessed_ || !range.is_point();
    return static_cast<Time>(std::min<Wide>(origin + range.lo, time_inf - 1));
  }

  Tracker& tracker_;
  ConfigId config_;
  const Zone& zone_;
  std::optional<Time> origin_;
  bool unseen_;
  bool guessed_ = false;
};

Tracker::Tracker(const Slice& slice, RunKey run, Grain grain, Horizons::Start horizons, SearchBudget& budget)
    : machine_(slice, {.run = run}, budget),
      horizons_(slice, horizons),
      timing_(machine_, horizons_),
      moves_(machine_, grain, false) {}

ClockUses Tracker::uses(ConfigId config, Time gap) const {
  return timing_.uses(config, ClockUse{watch_clock, time_inf, time_inf, gap});
}

State Tracker::adopt(const Tracker& other, const State& state) {
  Place place = state.place;
  place.config = machine_.adopt(other.machine_, place.config);
  place.owed = machine_.atoms().add(other.machine_.atoms().messages(place.owed));
  return {place, state.zone.carried_over(uses(place.config), {})};
}

void Tracker::let_time_pass(State& state, Time gap) const {
  const ClockUses clocks = uses(state.place.config, gap);
  if (state.place.owed == 0) state.zone.let_time_pass(clocks);
  state.zone.extrapolate(clocks);
}

void Tracker::arrive(const Step& step, Place place, const Zone& before, const Visit& visit) const {
  if (step.halt || !step.target) return visit(step, nullptr);
  place.config = *step.target;
  if (place.shown == machine_.atoms().messages(place.owed).size()) place.owed = place.shown = 0;
  State next{place, timing_.zone_after(step, before, uses(place.config))};
  visit(step, &next);
}

void Tracker::start(const Visit& visit) {
  machine_.start([&](const Step& step) { arrive(step, {}, Zone(), visit); });
}

void Tracker::pay_owed(const State& state, const Leg& leg, const Visit& visit) const {
  if (leg.gap > 0 || leg.event.kind == EventKind::Input) return;
  Place place = state.place;
  if (leg.event.kind == EventKind::Output &&
      !shows(machine_.slice().network(), machine_.atoms().messages(place.owed)[place.shown++], leg.event.messages[0]))
    return;
  arrive({.move = {Move::Wait}, .target = place.config, .progress = true}, place, state.zone, visit);
}

void Tracker::take_silently(const State& state, const Leg& leg, const Move& move, const Zone& zone,
                            const Visit& visit) {
  LegReadings readings(*this, state.place.config, zone, leg.origin, true);
  const auto go_on = [&](const Step& step) { arrive(step, state.place, zone, visit); };
  const Machine::Filter silent{[](std::size_t /*position*/, const PortValue& /*output*/) { return false; }};
  machine_.perform(state.place.config, move, readings, std::cref(go_on), &silent);
}

void Tracker::take_showing(const State& state, const Leg& leg, const Move& move, const Zone& zone, const Visit& visit) {
  const Event& event = leg.event;
  const bool is_output = event.kind == EventKind::Output;
  LegReadings readings(*this, state.place.config, zone, leg.origin, false);
  const auto go_on = [&](Step& step) {
    step.progress = true;
    arrive(step, {0, step.outputs, is_output ? 1U : 0U, state.place.row}, zone, visit);
  };
  // Of the steps that the rows ahead contradict, those that get furthest go on, so that a rejection names the right
  // row.
  std::size_t furthest = 0;
  bool goes_on = false;
  const auto allows = [&](std::size_t position, const PortValue& output) {
    if (position == 0) goes_on = false;
    if (position == 0 && is_output) return shows(machine_.slice().network(), output, event.messages[0]);
    if (!event.outputs_then || goes_on) return true;
    const std::size_t row = event.outputs_before + position;
    if (row < event.outputs_then->size() && shows(machine_.slice().network(), output, (*event.outputs_then)[row]))
      return true;
    goes_on = position >= furthest;
    furthest = std::max(furthest, position + 1);
    return goes_on;
  };
  const Machine::Filter filter{std::cref(allows), is_output};
  machine_.perform(state.place.config, move, readings, std::cref(go_on), &filter);
}

void Tracker::expand(const State& state, const Leg& leg, const Visit& visit) {
  if (state.place.owed != 0) return pay_owed(state, leg, visit);
  const ConfigId config = state.place.config;
  const EventKind kind = leg.event.kind;
  Zone zone = state.zone;
  const bool joins_first_step = kind == EventKind::Input && machine_.slice().unsliced().parallel;
  if (!joins_first_step || zone.below(watch_clock, leg.gap)) {
    moves_.for_each_internal(config, zone, [&](const Move& move, Zone& part) {
      take_silently(state, leg, move, part, visit);
      if (kind == EventKind::Output && part.at_least(watch_clock, leg.gap)) take_showing(state, leg, move, part, visit);
    });
  }
  if (joins_first_step) zone = state.zone;
  if (kind == EventKind::Output || !zone.at_least(watch_clock, leg.gap)) return;
  if (kind == EventKind::Null)
    return arrive({.move = {Move::Wait}, .target = config, .progress = true}, state.place, zone, visit);
  moves_.for_each_with_inputs(config, zone, machine_.atoms().add(leg.event.messages),
                              [&](const Move& move, const Zone& part) { take_showing(state, leg, move, part, visit); });
}

void Tracker::preview(const State& state, Time origin, const Preview& visit) {
  moves_.for_each_internal(state.place.config, state.zone, [&](const Move& move, const Zone& part) {
    LegReadings readings(*this, state.place.config, part, origin, true);
    machine_.perform(state.place.config, move, readings, [&](const Step& step) {
      arrive(step, {}, part, [&](const Step& /*same*/, State* next) {
        visit(step, next, part.range(watch_clock), readings.guessed());
      });
    });
  });
}

}  // namespace devsc::explore
