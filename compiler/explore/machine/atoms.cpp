// An atomic model's transitions, and the routes of its messages. choices.cpp has the search through `choose`.
#include "compiler/explore/machine/atoms.h"

#include "compiler/explore/machine/tasks.h"
#include "compiler/ir/wire.h"

namespace devsc::explore {
namespace {

std::size_t rough_size(const Value& value, Type type) {
  if (is(type, Kind::Map)) return value.entries().size();
  if (is(type, Kind::List)) return value.items().size();
  if (is(type, Kind::String)) return value.text().size() / sizeof(Value);
  std::size_t size = 1;
  for (std::size_t field = 0; is(type, Kind::Struct) && field < type->fields.size; ++field) {
    size += rough_size(value.items()[field], type->fields[field].type);
  }
  return size;
}

}  // namespace

std::size_t Atoms::StateHash::operator()(const AtomState& state) const {
  std::size_t seed = mix(mix(mix(0, state.lifetime.lo), state.lifetime.hi), state.draws);
  for (const Value& variable : state.variables) seed = mix(seed, variable.hash());
  for (const Timer& timer : state.timers) seed = mix(mix(seed, timer.ticket), timer.lifetime.hi);
  return seed;
}

std::size_t Atoms::BagHash::operator()(const Bag& bag) const {
  std::size_t seed = 0;
  for (const PortValue& message : bag) seed = mix(mix(mix(seed, message.port), message.index), message.value.hash());
  return seed;
}

Atoms::Atoms(const Slice& slice, Terms terms, SearchBudget& budget)
    : Transitions(terms.unsliced ? slice.unsliced() : slice.sliced(), slice.network()),
      Router(network_, evaluator_),
      slice_(slice),
      terms_(terms),
      budget_(budget) {
  for (std::size_t id = 0; id < network_.instances.size(); ++id) {
    first_atoms_.push_back(instances_.size());
    if (network_.model_of(InstanceId(id)).atomic) instances_.emplace_back(id);
  }
  first_atoms_.push_back(instances_.size());
  if (terms.run) streams_ = slice.original().streams(terms.run->seed, terms.run->replication);
  if (terms.lists_states) states_met_.resize(count());
  for (const Model& each : network_.program->models) with_tasks_.push_back(variables_with_tasks(each));
  bags_(Bag());
  if (slice.purpose() != Purpose::Verify || terms.replay) return;
  symbolic_ = std::make_unique<Symbolic>(evaluator_, network_, count(), std::bind_front(&Atoms::ask, this),
                                         std::bind_front(&Atoms::open_window, this));
  evaluator_.use_symbols(symbolic_.get());
  for (const InstanceId instance : instances_) tracks_elapsed_.push_back(slice[instance].reads_elapsed);
}

StateId Atoms::add(Atom atom, AtomState state) {
  const std::vector<Mask>& masks = slice_[instances_[atom]].state;
  std::size_t size = 1 + state.timers.size();
  for (std::size_t variable = 0; variable < masks.size(); ++variable) {
    if (!terms_.unsliced) masks[variable].apply(state.variables[variable]);
    size += rough_size(state.variables[variable], masks[variable].type);
  }
  const std::size_t known = states_.size();
  const StateId id = states_(std::move(state));
  if (id == known) values_held_ += size;
  if (terms_.lists_states) states_met_[atom].insert(id);
  return id;
}

void Atoms::enter(Atom atom, AtomState state, bool moves) {
  atom_ = atom;
  current_ = std::move(state);
  moves_ = moves;
  has_several_events_ = false;
  windows_waited_.clear();
  stream_ = {terms_.run ? streams_[instances_[atom].index()].key : 0, current_.draws};
  if (!symbolic_) return;
  const bool is_on_time = moves && !current_.lifetime.is_window() && !current_.anchor.is_set;
  symbolic_->enter(atom, instances_[atom], current_, is_on_time ? Symbolic::Event::OnTime : Symbolic::Event::Other);
}

bool Atoms::has_reached(const Timer& timer) {
  if (symbolic_) return ask({Question::Holds, {now_clock, timer.clock, -timer.lifetime.hi}}) == 1;
  read_time_ = true;
  return readings_->has_reached(timer.clock, timer.lifetime.hi);
}

void Atoms::resume_timers(const std::function<bool(const Timer&)>& ends_now) {
  const std::optional<std::uint32_t> variable = slice_[instances_[atom_]].clocked_scheduler;
  if (!variable) return;
  SchedulerState(model().fields[model().first_state + *variable].type, current_.variables[*variable])
      .put_timers(current_.timers, ends_now);
}

void Atoms::leave(bool step_is_over) {
  current_.draws = stream_.draws;
  const SlicedModel& sliced = slice_[instances_[atom_]];
  const std::optional<std::uint32_t> scheduler = sliced.clocked_scheduler;
  if (scheduler) {
    const auto wait_for = [&](Timer::Heap heap, const Value& delay) {
      if (heap == Timer::Windows) return windows_waited_[delay.as_int()];
      return symbolic_ ? symbolic_->wait_for(delay) : Wait{{delay.as_int(), delay.as_int()}};
    };
    SchedulerState(model().fields[model().first_state + *scheduler].type, current_.variables[*scheduler])
        .take_timers(current_.timers, atom_, count(), wait_for);
    current_.lifetime = holds_outputs(atom_, current_) ? Lifetime{0, 0} : Lifetime();
  }
  const bool verifies = slice_.purpose() == Purpose::Verify;
  if (verifies && step_is_over) {
    // What is left out must not get a name.
    for (std::size_t variable = 0; !terms_.unsliced && variable < sliced.state.size(); ++variable)
      sliced.state[variable].apply(current_.variables[variable]);
    if (scheduler)
      renumber_tasks(model(), *scheduler, with_tasks_[network_[instances_[atom_]].model.index()], current_, atom_,
                     count());
    if (symbolic_) symbolic_->rename(model(), outcome_.copies);
  }
  if (step_is_over || !verifies) note_clocks_set();
  outcome_.state = add(atom_, std::move(current_));
}

void Atoms::note_clocks_set() {
  const std::optional<ClockSource> own = std::exchange(current_.anchor.source, std::nullopt);
  if (own && *own != ClockSource()) outcome_.copies.push_back({atom_, *own});
  for (Timer& timer : current_.timers) {
    const std::optional<ClockSource> source = std::exchange(timer.anchor.source, std::nullopt);
    if (!source) continue;
    if (*source == ClockSource()) {
      outcome_.timers_started.push_back(timer.clock);
    } else {
      outcome_.copies.push_back({timer.clock, *source});
    }
  }
  has_free_clocks_ = has_free_clocks_ || !outcome_.copies.empty();
}

bool Atoms::holds_outputs(Atom atom, const AtomState& state) const {
  const Model& model = network_.model_of(instances_[atom]);
  return model.lowered && state.variables[model.lowered->holding - model.first_state].as_bool();
}

Outcomes Atoms::start(Atom atom, Readings& readings) {
  return recall({Starting, atom, 0, 0}, readings, [&] {
    enter(atom, {.variables = {}, .draws = terms_.run ? streams_[instances_[atom].index()].draws : 0}, false);
    if (symbolic_) symbolic_->enter(atom, instances_[atom], current_, Symbolic::Event::Start);
    const std::span<const Field> fields = std::span(model().fields).subspan(model().first_state);
    for (const Field& field : fields) current_.variables.push_back(blank(field.type));
    initial(instances_[atom]);
    leave();
  });
}

Outcomes Atoms::output(Atom atom, StateId state, std::optional<ClockId> window, Readings& readings) {
  return recall({Emitting, atom, state, window.value_or(0)}, readings, [&] {
    enter(atom, states_[state], true);
    if (symbolic_) {
      const Anchor& anchor =
          window ? std::ranges::find(current_.timers, *window, &Timer::clock)->anchor : current_.anchor;
      outcome_.is_too_early = !symbolic_->has_opened(anchor);
      if (outcome_.is_too_early) return;
    }
    resume_timers([&](const Timer& timer) {
      return window || timer.heap == Timer::Windows ? timer.clock == window : has_reached(timer);
    });
    const Bag emitted = Transitions::output(instances_[atom]);
    for (const PortValue& message : emitted) send({instances_[atom], true, message.port, message.index}, message.value);
    finish_routing();
    if (terms_.replay) outcome_.emitted = add(emitted);
    outcome_.state = state;
    // In process form `output` is the whole event, so unless a message may join it, the state between need not be made.
    outcome_.is_whole = symbolic_ && slice_[instances_[atom]].clocked_scheduler && !network_.program->parallel &&
                        !deliveries_.contains(atom);
    if (outcome_.is_whole) internal(instances_[atom]);
    if (model().lowered || stream_.draws != current_.draws) leave(outcome_.is_whole);
  });
}

Outcomes Atoms::route_inputs(BagId inputs, Readings& readings) {
  return recall({Routing, 0, 0, inputs}, readings, [&] {
    if (symbolic_) symbolic_->enter_outside(root_instance);
    for (const PortValue& message : bags_[inputs])
      send({root_instance, false, message.port, message.index}, message.value);
    finish_routing();
  });
}

Outcomes Atoms::transition(Atom atom, StateId state, bool moves, BagId bag, Readings& readings) {
  return recall({moves ? Moving : Receiving, atom, state, bag}, readings, [&] {
    enter(atom, states_[state], moves);
    resume_timers([](const Timer& /*timer*/) { return false; });
    has_several_events_ = bags_[bag].size() + (moves ? 1 : 0) > 1;
    largest_bag_ = std::max(largest_bag_, bags_[bag].size());
    if (!moves) {
      external(instances_[atom], bags_[bag]);
    } else if (bag == 0) {
      internal(instances_[atom]);
    } else {
      confluent(instances_[atom], bags_[bag]);
    }
    leave();
  });
}

void Atoms::end_lifetime(InstanceId /*instance*/) {
  outcome_.restarted = true;
  next_wait_.reset();
  if (symbolic_) symbolic_->restart(tracks_elapsed_[atom_]);
}

Time Atoms::next_lifetime(InstanceId instance) {
  // leave() gives it one, and its timers have the rest.
  if (slice_[instance].clocked_scheduler) return 0;
  if (!symbolic_ || !model().ta) return Transitions::next_lifetime(instance);
  const Value lifetime = evaluator_.call(model().ta, instance);
  if (next_wait_) return 0;
  symbolic_->at = &slice_.unsliced()[model().ta].body;
  if (lifetime.is_symbol() ? symbolic_->compare(Comparison::Less, lifetime, {}) : lifetime.as_int() < 0)
    evaluator_.fail(slice_.unsliced()[model().ta].where, instance, devs::Fault::NegativeLifetime);
  next_wait_ = symbolic_->wait_for(lifetime);
  return 0;
}

void Atoms::begin_lifetime(InstanceId instance, Time lifetime) {
  const Wait wait = next_wait_.value_or(Wait{{lifetime, lifetime}});
  current_.lifetime = wait.lifetime;
  current_.anchor = wait.anchor;
  keep_lifetime(instance);
}

void Atoms::keep_lifetime(InstanceId /*instance*/) {
  if (terms_.lists_states && has_several_events_) add(atom_, current_);
}

void Atoms::pass(const Endpoint& port, const Value& value) {
  const PortValue message{port.port, port.index, value};
  if (symbolic_) symbolic_->send(value);
  if (port.output && port.instance == root_instance) root_outputs_.push_back(message);
  if (!port.output && network_.model_of(port.instance).atomic)
    deliveries_[first_atom(port.instance)].push_back(message);
}

void Atoms::ask_for(const Change& change) {
  const Coupling& coupling = *change.coupling;
  if (coupling.action == Coupling::Delete && !network_.element(change.owner, *coupling.target.component, change.index))
    return;
  throw Halt{Halt::Undecided, "the structure changes here, and only networks that keep their components are explored",
             coupling.where, change.owner};
}

void Atoms::finish_routing() {
  outcome_.outputs = add(std::move(root_outputs_));
  for (auto& [receiver, bag] : deliveries_) outcome_.deliveries.emplace_back(receiver, add(std::move(bag)));
}

Value Atoms::judge(InstanceId instance, FunctionId function, std::span<const StateId> states, Readings* readings) {
  begin_evaluation();
  readings_ = readings;
  if (symbolic_) symbolic_->enter_outside(instance);
  judged_ = states;
  try {
    return evaluator_.call(function, instance);
  } catch (const ModelError& error) {
    throw halt_for(error);
  }
}

Value* Atoms::state(InstanceId instance) {
  if (judged_.empty()) return current_.variables.data();
  return const_cast<Value*>(states_[judged_[first_atom(instance)]].variables.data());  // conditions only read
}

Time Atoms::now(const Node& at) {
  read_time_ = true;
  return readings_->now(instances_[atom_], at);
}

Time Atoms::elapsed(InstanceId /*instance*/, const Node& at) {
  if (outcome_.restarted) return 0;
  if (moves_ && !current_.lifetime.is_window()) return current_.lifetime.hi;
  read_time_ = true;
  return readings_->elapsed(atom_, at);
}

Time Atoms::remaining(InstanceId instance, const Node& at) {
  const Lifetime lifetime = current_.lifetime;
  if (lifetime.lo == time_inf) return time_inf;
  if (asks_if_imminent(at) && !lifetime.is_window() && !outcome_.restarted) {
    read_time_ = true;
    return readings_->has_reached(atom_, lifetime.hi) ? 0 : 1;
  }
  const Time left = lifetime.is_bounded() ? lifetime.hi - elapsed(instance, at) : time_inf;
  if (lifetime.is_window() && left != 0) {
    throw Halt{Halt::Undecided,
               "`remaining` has no one value inside a `between`; to go on with the same window, use `keep`", at.where,
               instance};
  }
  return left;
}

Time Atoms::between(InstanceId /*instance*/, Time lo, Time hi, const Node& at) { return open_window({{lo, hi}}, at); }

Time Atoms::open_window(const Wait& window, const Node& at) {
  if (network_.program->parallel) {
    throw Halt{Halt::Undecided, "`between` is for classic DEVS only; use `choose` on a list of times", at.where,
               instances_[atom_]};
  }
  if (model().lowered) {
    windows_waited_.push_back(window);
    return static_cast<Time>(windows_waited_.size()) - 1;
  }
  next_wait_ = window;
  return window.lifetime.lo;
}

}  // namespace devsc::explore
