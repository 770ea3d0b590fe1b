// An atomic model's transitions, and the routes of its messages. choices.cpp has the search through `choose`.
#include "compiler/explore/machine/atoms.h"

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
  bags_(Bag());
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
}

void Atoms::resume_timers(const std::function<bool(const Timer&)>& ends_now) {
  const std::optional<std::uint32_t> variable = slice_[instances_[atom_]].clocked_scheduler;
  if (!variable) return;
  SchedulerState(model().fields[model().first_state + *variable].type, current_.variables[*variable])
      .put_timers(current_.timers, ends_now);
}

void Atoms::leave() {
  current_.draws = stream_.draws;
  if (const std::optional<std::uint32_t> variable = slice_[instances_[atom_]].clocked_scheduler) {
    SchedulerState(model().fields[model().first_state + *variable].type, current_.variables[*variable])
        .take_timers(current_.timers, atom_, count(), windows_waited_, outcome_.timers_started);
    current_.lifetime = holds_outputs(atom_, current_) ? Lifetime{0, 0} : Lifetime();
  }
  outcome_.state = add(atom_, std::move(current_));
}

bool Atoms::holds_outputs(Atom atom, const AtomState& state) const {
  const Model& model = network_.model_of(instances_[atom]);
  return model.lowered && state.variables[model.lowered->holding - model.first_state].as_bool();
}

Outcomes Atoms::start(Atom atom, Readings& readings) {
  return recall({Starting, atom, 0, 0}, readings, [&] {
    enter(atom, {.variables = {}, .draws = terms_.run ? streams_[instances_[atom].index()].draws : 0}, false);
    const std::span<const Field> fields = std::span(model().fields).subspan(model().first_state);
    for (const Field& field : fields) current_.variables.push_back(blank(field.type));
    initial(instances_[atom]);
    leave();
  });
}

Outcomes Atoms::output(Atom atom, StateId state, std::optional<ClockId> window, Readings& readings) {
  return recall({Emitting, atom, state, window.value_or(0)}, readings, [&] {
    enter(atom, states_[state], true);
    resume_timers([&](const Timer& timer) {
      if (window || timer.heap == Timer::Windows) return timer.clock == window;
      read_time_ = true;
      return readings.has_reached(timer.clock, timer.lifetime.hi);
    });
    const Bag emitted = Transitions::output(instances_[atom]);
    for (const PortValue& message : emitted) send({instances_[atom], true, message.port, message.index}, message.value);
    finish_routing();
    if (terms_.replay) outcome_.emitted = add(emitted);
    outcome_.state = state;
    if (model().lowered || stream_.draws != current_.draws) leave();
  });
}

Outcomes Atoms::route_inputs(BagId inputs, Readings& readings) {
  return recall({Routing, 0, 0, inputs}, readings, [&] {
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
  window_.reset();
}

void Atoms::begin_lifetime(InstanceId instance, Time lifetime) {
  current_.lifetime = window_.value_or(Lifetime{lifetime, lifetime});
  keep_lifetime(instance);
}

void Atoms::keep_lifetime(InstanceId /*instance*/) {
  if (terms_.lists_states && has_several_events_) add(atom_, current_);
}

void Atoms::pass(const Endpoint& port, const Value& value) {
  const PortValue message{port.port, port.index, value};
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

bool Atoms::holds(InstanceId instance, FunctionId condition, std::span<const StateId> states) {
  begin_evaluation();
  judged_ = states;
  try {
    return evaluator_.call(condition, instance).as_bool();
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

Time Atoms::between(InstanceId instance, Time lo, Time hi, const Node& at) {
  if (network_.program->parallel) {
    throw Halt{Halt::Undecided, "`between` is for classic DEVS only; use `choose` on a list of times", at.where,
               instance};
  }
  if (model().lowered) {
    windows_waited_.push_back({lo, hi});
    return static_cast<Time>(windows_waited_.size()) - 1;
  }
  window_ = Lifetime{lo, hi};
  return lo;
}

}  // namespace devsc::explore
