#include "compiler/explore/verify/longest_elapsed.h"

namespace devsc::explore {
namespace {

constexpr Wide lifetimes_to_horizon = 8;

bool reads_elapsed(const Network& network, InstanceId instance) {
  const auto reads = [&](FunctionId function) { return network.program->has(function, ReadsElapsed); };
  return std::ranges::any_of(network.model_of(instance).running_functions(), reads);
}

}  // namespace

std::vector<Time> longest_elapsed(Machine& machine, Precision precision, bool all_ties, std::size_t most_states,
                                  SearchBudget& budget) {
  const Atoms& atoms = machine.atoms();
  Horizons& horizons = precision.horizons;
  Time longest_lifetime = 0;
  std::vector<Atom> readers;
  for (Atom atom = 0; atom < atoms.count(); ++atom) {
    if (reads_elapsed(machine.slice().original(), atoms.instance(atom))) readers.push_back(atom);
    for (const StateId state : atoms.states_met(atom)) {
      if (atoms[state].lifetime.is_bounded()) longest_lifetime = std::max(longest_lifetime, atoms[state].lifetime.hi);
    }
  }
  std::vector<Time> unknown(atoms.count(), time_inf);
  if (readers.empty()) return unknown;
  std::vector<Time> longest = unknown;
  const Wide horizon = lifetimes_to_horizon * longest_lifetime;
  for (const Atom reader : readers) {
    longest[reader] = 0;
    if (horizons.of(atoms.instance(reader)) < horizon) horizons.extend(atoms.instance(reader), horizon);
  }

  // Extrapolation only adds values to a zone, so a bound that is left in all of them is a true one.
  OpenNetwork graph(machine, precision, Grain::RealTime, all_ties);
  Reachable reachable(graph);
  const auto measure = [&](NodeId node) {
    const State state = reachable.store().state(node);
    if (machine[state.place.config].stopped) return;
    for (const Atom reader : readers) {
      const bool is_kept = state.zone.keeps(reader) && !machine.state(state.place.config, reader).anchor.is_set;
      const Wide most = is_kept ? state.zone.range(reader).hi.value_or(time_inf) : time_inf;
      longest[reader] = static_cast<Time>(std::clamp<Wide>(most, longest[reader], time_inf));
    }
  };
  try {
    reachable.search(budget, {measure, {}, [&] { return reachable.store().size() > most_states; }});
  } catch (const SearchAgain&) {
    return unknown;
  }
  return reachable.is_finished() && !reachable.doubt() ? longest : unknown;
}

}  // namespace devsc::explore
