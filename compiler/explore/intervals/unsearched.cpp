// The state that is kept has just the values that the search met. The state that is left out, and the ports, get the
// least intervals that every transition from those states stays within. A first try takes all of a model's states
// together; only if that leaves a doubt are they told apart, and then is `elapsed` measured.
#include "compiler/explore/intervals/unsearched.h"

#include "compiler/explore/intervals/estimator.h"
#include "compiler/ir/wire.h"

namespace devsc::explore {
namespace {

constexpr std::size_t changes_before_growth = 12;
constexpr std::size_t most_groups = 8'192;
constexpr std::size_t most_groups_of_one_model = 512;

// Some of a model's states, taken together.
struct StateGroup {
  std::vector<Intervals> variables;
  Interval elapsed_at_input = {};
  Interval elapsed_at_end = {};  // empty if none of them has an internal event
  Interval remaining = {};
};

struct LeftOutCell {
  std::size_t variable;
  Cell cell;
  Type type;
  Interval values = {};
  std::size_t changes = 0;
};

struct ModelEstimate {
  std::vector<InstanceId> instances;
  std::vector<StateGroup> groups = {};
  std::vector<LeftOutCell> left_out = {};
  std::vector<Traffic> inputs = {}, outputs = {};
};

// The links of one coupling between the same ports of the same models.
struct Passage {
  ModelId owner;
  std::uint32_t coupling;
  ModelId target;
  bool to_output;
  std::uint32_t port;

  auto operator<=>(const Passage&) const = default;
};

class NetworkEstimate {
 public:
  NetworkEstimate(const Machine& machine, bool tells_states_apart, std::span<const Time> longest_elapsed)
      : atoms_(machine.atoms()), slice_(machine.slice()), network_(slice_.network()), estimator_(slice_, layout_) {
    for (std::size_t id = 0; id < network_.instances.size(); ++id) {
      models_[network_.instances[id].model].instances.emplace_back(id);
      add_passages(InstanceId(id));
    }
    const std::size_t groups = std::clamp<std::size_t>(most_groups / models_.size(), 1, most_groups_of_one_model);
    for (auto& [id, estimate] : models_) prepare(estimate, tells_states_apart ? groups : 1, longest_elapsed);
  }

  // Throws a Halt.
  void settle() {
    for (auto& [id, estimate] : models_) {
      if (model_of(estimate).atomic) start(estimate);
      unsettled_.insert(id);
    }
    const Model& root = network_.model_of(root_instance);
    for (std::uint32_t port = 0; port < root.inputs.size(); ++port) {
      send(network_[root_instance].model, false, port, layout_.anything(root.inputs[port].type));
    }
    while (!unsettled_.empty()) {
      for (const ModelId id : std::exchange(unsettled_, {})) take_transitions(id);
    }
    for (auto& [id, estimate] : models_) judge_conditions(estimate);
  }

 private:
  using PortKey = std::tuple<ModelId, bool, std::uint32_t>;

  const Model& model_of(const ModelEstimate& estimate) const { return network_.model_of(estimate.instances[0]); }

  void add_passages(InstanceId instance) {
    const Model& model = network_.model_of(instance);
    for (const bool output : {false, true}) {
      const std::vector<Port>& ports = output ? model.outputs : model.inputs;
      for (std::uint32_t port = 0; port < ports.size(); ++port) {
        for (std::uint32_t lane = 0; lane < network_.port_length(instance, ports[port]); ++lane) {
          add_passages({instance, output, port, lane});
        }
      }
    }
  }

  void add_passages(const Endpoint& source) {
    for (const Link& link : network_.links_from(network_.port_id(source))) {
      for (const Endpoint& target : network_.possible_targets(link)) {
        const Passage passage{network_[network_.owner(link)].model, link.coupling, network_[target.instance].model,
                              target.output, target.port};
        Traffic& captures = passages_[{network_[source.instance].model, source.output, source.port}][passage];
        join(captures, layout_.of(network_.coupling(link).captures, network_.captures[link.captures]));
      }
    }
  }

  void list_left_out(ModelEstimate& estimate, std::size_t variable, const Mask& mask, Cells cells) {
    if (mask.kept == Mask::Nothing) {
      for (const Type type : layout_.types_of(cells.type)) estimate.left_out.push_back({variable, cells.first++, type});
    }
    for (std::uint32_t part = 0; mask.kept == Mask::Parts && part < mask.parts.size(); ++part) {
      const bool is_field = is(cells.type, Kind::Struct);
      list_left_out(estimate, variable, mask.parts[part],
                    is_field ? layout_.member(cells, part) : layout_.elements(cells));
    }
  }

  void prepare(ModelEstimate& estimate, std::size_t groups, std::span<const Time> longest_elapsed) {
    const Model& model = model_of(estimate);
    estimate.inputs.resize(model.inputs.size());
    estimate.outputs.resize(model.outputs.size());
    if (!model.atomic) return;
    const std::vector<Mask>& masks = slice_[estimate.instances[0]].state;
    StateGroup empty;
    for (std::size_t variable = 0; variable < masks.size(); ++variable) {
      list_left_out(estimate, variable, masks[variable], {0, masks[variable].type});
      empty.variables.push_back(layout_.nothing(masks[variable].type));
    }
    std::set<StateId> states;
    Time longest = 0;
    for (const InstanceId instance : estimate.instances) {
      const auto& met = atoms_.states_met(atoms_.first_atom(instance));
      states.insert(met.begin(), met.end());
      longest = std::max(longest, longest_elapsed[atoms_.first_atom(instance)]);
    }
    estimate.groups.assign(std::min(groups, states.size()), empty);
    std::size_t number = 0;
    for (const StateId id : states) {
      StateGroup& group = estimate.groups[number++ * estimate.groups.size() / states.size()];
      for (std::size_t variable = 0; variable < masks.size(); ++variable) {
        layout_.include(group.variables[variable], {0, masks[variable].type}, atoms_[id].variables[variable]);
      }
      const bool is_timed_elsewhere = model.lowered || atoms_[id].anchor.is_set;
      include_lifetime(group, is_timed_elsewhere ? Lifetime{0, time_inf} : atoms_[id].lifetime, longest,
                       model.confluence);
      if (atoms_[id].anchor.is_set) group.remaining.join(Interval::time_passed(0, time_inf));
      if (const auto scheduler = slice_[estimate.instances[0]].clocked_scheduler)
        include_timers(group.variables[*scheduler], masks[*scheduler].type, atoms_[id], *scheduler);
    }
  }

  // During an event they are in the scheduler, and any of them may be due.
  void include_timers(Intervals& into, Type type, const AtomState& state, std::uint32_t scheduler) {
    for (const bool are_due : {false, true}) {
      Value value = state.variables[scheduler];
      SchedulerState(type, value).put_timers(state.timers, [&](const Timer& /*timer*/) { return are_due; });
      layout_.include(into, {0, type}, value);
    }
  }

  static void include_lifetime(StateGroup& group, Lifetime lifetime, Time longest, Confluence confluence) {
    const Time most = std::min(lifetime.hi, longest);
    group.elapsed_at_input.join(Interval::time_passed(0, most));
    if (lifetime.lo != time_inf && lifetime.lo <= most)
      group.elapsed_at_end.join(Interval::time_passed(lifetime.lo, most));
    if (confluence == Confluence::ExternalFirst) group.elapsed_at_end.join(Interval::time_passed(0, 0));
    group.remaining.join(lifetime.is_bounded() ? Interval{0, static_cast<Number>(lifetime.hi)}
                                               : Interval{.has_inf = true});
  }

  static std::vector<Intervals> state_in(const ModelEstimate& estimate, const StateGroup& group) {
    std::vector<Intervals> state = group.variables;
    for (const LeftOutCell& left : estimate.left_out) state[left.variable][left.cell] = left.values;
    return state;
  }

  Surroundings surroundings(ModelEstimate& estimate) {
    return {.instances = estimate.instances,
            .inputs = estimate.inputs,
            .largest_bag = static_cast<Number>(atoms_.largest_bag()),
            .state_of = std::bind_front(&NetworkEstimate::state_of, this)};
  }

  Intervals state_of(ModelId original, std::uint32_t variable) {
    const Model& model = slice_.unsliced()[original];
    const auto [entry, is_new] = fields_read_.try_emplace({original, variable});
    if (!is_new) return entry->second;
    entry->second = layout_.nothing(model.fields[model.first_state + variable].type);
    for (const auto& [id, estimate] : models_) {
      if (slice_.original()[estimate.instances[0]].model != original) continue;
      for (const StateGroup& group : estimate.groups) join(entry->second, state_in(estimate, group)[variable]);
    }
    return entry->second;
  }

  void start(ModelEstimate& estimate) {
    const Model& model = model_of(estimate);
    const auto fields = std::span(model.fields).subspan(model.first_state);
    Surroundings around = surroundings(estimate);
    around.now.hi = 0;
    around.elapsed = around.remaining = Interval::point(0);
    for (const Field& field : fields) around.state.push_back(layout_.of(field.type, blank(field.type)));
    for (std::size_t variable = 0; variable < fields.size(); ++variable) {
      if (!fields[variable].initialiser) continue;
      std::optional<Intervals> value = estimator_.run(fields[variable].initialiser, around);
      if (!value) return;
      around.state[variable] = std::move(*value);
    }
    if (model.init && !estimator_.run(model.init, around)) return;
    Intervals reached(estimate.left_out.size());
    note_left_out(estimate, around.state, reached);
    absorb(estimate, reached);
  }

  static void note_left_out(const ModelEstimate& estimate, const std::vector<Intervals>& state, Intervals& reached) {
    for (std::size_t at = 0; at < reached.size(); ++at) {
      reached[at].join(state[estimate.left_out[at].variable][estimate.left_out[at].cell]);
    }
  }

  // Returns whether anything has changed.
  static bool absorb(ModelEstimate& estimate, Intervals& reached) {
    bool changed = false;
    for (std::size_t at = 0; at < reached.size(); ++at) {
      LeftOutCell& left = estimate.left_out[at];
      const Interval before = left.values;
      reached[at].tense = std::min(reached[at].tense, Interval::Tense::Past);
      const bool is_late = left.changes > changes_before_growth;
      is_late ? left.values.join_unless_growing(reached[at]) : left.values.join(reached[at]);
      if (left.values == before) continue;
      changed = true;
      const bool has_moved = left.values.lo != before.lo || left.values.hi != before.hi;
      if (has_moved && left.changes++ == changes_before_growth) left.values.mark_growing(before, left.type);
    }
    return changed;
  }

  void take_transitions(ModelId id) {
    ModelEstimate& estimate = models_.at(id);
    const Model& model = model_of(estimate);
    std::vector<Traffic> emitted(model.outputs.size());
    Intervals reached(estimate.left_out.size());
    const bool receives = std::ranges::any_of(estimate.inputs, &Traffic::has_value);
    for (const StateGroup& group : estimate.groups) {
      const auto take = [&](FunctionId function, const Interval& elapsed, std::vector<Intervals> arguments = {}) {
        if (!function || elapsed.is_empty()) return;
        Surroundings around = surroundings(estimate);
        around.state = state_in(estimate, group);
        around.elapsed = elapsed;
        around.remaining = group.remaining;
        around.outputs = emitted;
        if (estimator_.run(function, around, std::move(arguments))) note_left_out(estimate, around.state, reached);
      };
      take(model.ta, group.elapsed_at_input);
      take(model.output, group.elapsed_at_end);
      take(model.internal, group.elapsed_at_end);
      if (!receives) continue;
      take(model.confluent, group.elapsed_at_end);
      take(model.external, group.elapsed_at_input);
      for (std::uint32_t port = 0; port < model.inputs.size(); ++port) {
        if (estimate.inputs[port])
          take(model.inputs[port].handler, group.elapsed_at_input, arguments_for(estimate, port));
      }
    }
    if (absorb(estimate, reached)) unsettled_.insert(id);
    for (std::uint32_t port = 0; port < emitted.size(); ++port) {
      if (const Traffic& sent = emitted[port]) send(id, true, port, *sent);
    }
  }

  std::vector<Intervals> arguments_for(const ModelEstimate& estimate, std::uint32_t port) const {
    const Port& input = model_of(estimate).inputs[port];
    std::vector<Intervals> arguments;
    if (input.length_field) {
      Interval lanes = Interval::point(0);
      for (const InstanceId instance : estimate.instances) lanes.include(network_.port_length(instance, input) - 1.0L);
      arguments.push_back({{0, lanes.hi}});
    }
    if (const Traffic& arrived = estimate.inputs[port]; arrived && input.type != nullptr) arguments.push_back(*arrived);
    return arguments;
  }

  void send(ModelId id, bool output, std::uint32_t port, const Intervals& value) {
    ModelEstimate& estimate = models_.at(id);
    if (!join((output ? estimate.outputs : estimate.inputs)[port], value)) return;
    if (!output) unsettled_.insert(id);
    for (const auto& [passage, captures] : passages_[{id, output, port}]) {
      if (const Traffic carried = carry(passage, value, captures.value_or(Intervals()))) {
        send(passage.target, passage.to_output, passage.port, *carried);
      }
    }
  }

  Traffic carry(const Passage& passage, const Intervals& value, const Intervals& captures) {
    const Coupling& coupling = slice_.unsliced()[passage.owner].couplings[passage.coupling];
    std::vector<Intervals> arguments;
    if (coupling.carried != nullptr) arguments.push_back(value);
    for (std::uint32_t field = 0; coupling.captures != nullptr && field < coupling.captures->fields.size; ++field) {
      arguments.push_back(layout_.part(captures, layout_.member({0, coupling.captures}, field)));
    }
    Surroundings around = surroundings(models_.at(passage.owner));
    if (coupling.filter) {
      const std::optional<Intervals> passes = estimator_.run(coupling.filter, around, arguments);
      if (!passes || (*passes)[0] == Interval::point(0)) return std::nullopt;
    }
    for (const FunctionId index : coupling.functions()) {
      if (index != coupling.filter && index != coupling.translation) estimator_.run(index, around, arguments);
    }
    if (coupling.translation) return estimator_.run(coupling.translation, around, arguments);
    return value;
  }

  void judge_conditions(ModelEstimate& estimate) {
    const Model& model = model_of(estimate);
    if (!model.atomic) estimate.groups.emplace_back();
    std::vector<FunctionId> conditions = model.invariants;
    conditions.insert(conditions.end(), model.accepting.begin(), model.accepting.end());
    for (const Property& property : model.properties)
      conditions.insert(conditions.end(), {property.trigger, property.goal});
    std::erase(conditions, FunctionId());
    for (const StateGroup& group : estimate.groups) {
      for (const FunctionId condition : conditions) {
        Surroundings around = surroundings(estimate);
        around.state = state_in(estimate, group);
        estimator_.run(condition, around);
      }
    }
  }

  const Atoms& atoms_;
  const Slice& slice_;
  const Network& network_;
  IntervalLayout layout_;
  Estimator estimator_;
  std::map<ModelId, ModelEstimate> models_;
  std::map<PortKey, std::map<Passage, Traffic>> passages_;  // with the values that their functions capture
  std::set<ModelId> unsettled_;
  std::map<std::pair<ModelId, std::uint32_t>, Intervals> fields_read_;  // by conditions, once all is settled
};

HaltPtr first_doubt(const Machine& machine, bool tells_states_apart, std::span<const Time> longest_elapsed) {
  try {
    NetworkEstimate(machine, tells_states_apart, longest_elapsed).settle();
    return nullptr;
  } catch (const Halt& doubt) {
    return std::make_shared<Halt>(doubt);
  }
}

}  // namespace

HaltPtr find_unsearched_failure(const Machine& machine, const std::function<std::vector<Time>()>& longest_elapsed) {
  const std::vector<Time> unknown(machine.atoms().count(), time_inf);
  if (machine.slice().searches_every_failure() || !first_doubt(machine, false, unknown)) return nullptr;
  const HaltPtr doubt = first_doubt(machine, true, unknown);
  const std::vector<Time> measured = doubt ? longest_elapsed() : unknown;
  return measured == unknown ? doubt : first_doubt(machine, true, measured);
}

}  // namespace devsc::explore
