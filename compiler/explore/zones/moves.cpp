#include "compiler/explore/zones/moves.h"

namespace devsc::explore {
namespace {

// A lifetime or a timer that is no window.
struct Due {
  Atom atom;
  ClockId clock;
  Time lifetime;
};

// Code has asked whether a clock has reached a lifetime, in a zone that holds both answers.
struct OpenQuestion {
  ClockId clock;
  Time lifetime;
};

}  // namespace

bool is_imminent(const Zone& zone, ClockId clock, Time lifetime) {
  if (!zone.can_reach(clock, lifetime)) return false;
  if (zone.can_be_below(clock, lifetime)) throw OpenQuestion{clock, lifetime};
  return true;
}

bool Moves::keep_below(Zone& zone, ClockId clock, Time lifetime) const {
  return grain_ == Grain::RealTime ? zone.below(clock, lifetime) : zone.at_most(clock, lifetime - 1);
}

void Moves::offer(const Move& move, Zone& zone, const Visit& visit) const {
  try {
    visit(move, zone);
  } catch (const OpenQuestion& asked) {
    Move refined = move;
    refined.guards.push_back({asked.clock, Guard::Below, asked.lifetime});
    if (Zone early = zone; keep_below(early, asked.clock, asked.lifetime)) offer(refined, early, visit);
    refined.guards.back().relation = Guard::AtLeast;
    if (zone.at_least(asked.clock, asked.lifetime)) offer(refined, zone, visit);
  }
}

// One walk through the cases of who is imminent. The guards of `move_` say which case it is in.
class Moves::Split {
 public:
  Split(const Moves& moves, ConfigId config, const Zone& zone, const Visit& visit)
      : moves_(moves), network_(moves.machine_.slice().network()), visit_(visit) {
    const Machine& machine = moves.machine_;
    const auto add = [&](Atom atom, ClockId clock, Lifetime lifetime) {
      if (!lifetime.is_window() && lifetime.is_bounded() && zone.can_reach(clock, lifetime.hi)) {
        due_.push_back({atom, clock, lifetime.hi});
      }
    };
    for (const ClockId clock : zone.clocks()) {
      if (clock < machine.atoms().count()) add(clock, clock, machine.lifetime(config, clock));
    }
    for (const Atom atom : machine.process_atoms()) {
      for (const Timer& timer : machine.timers(config, atom)) add(atom, timer.clock, timer.lifetime);
    }
    if (!machine.process_atoms().empty()) std::ranges::stable_sort(due_, {}, &Due::atom);
  }

  void select(InstanceId instance, const Zone& zone) {
    const std::span<const Due> due = due_below(instance);
    if (due.empty()) return;
    // Where only one can be imminent, it is the choice at every level.
    if (due.front().atom == due.back().atom) return offer_alone(due, zone);
    const Level& level = moves_.levels_.at(instance);
    std::vector<const SelectRule*> rules;
    for (const SelectRule& rule : level.rules) {
      const auto may_be_imminent = [&](InstanceId child) { return !due_below(child).empty(); };
      if (std::ranges::all_of(rule.imminent, may_be_imminent)) rules.push_back(&rule);
    }
    try_rules(level, rules, 0, zone);
  }

  void imminent_sets(BagId inputs, Zone zone) {
    move_.kind = inputs != 0 ? Move::Input : Move::Internal;
    move_.inputs = inputs;
    extend_set(0, zone);
  }

 private:
  std::span<const Due> due_below(InstanceId instance) const {
    const auto from = [&](InstanceId id) {
      return std::ranges::lower_bound(due_, moves_.machine_.atoms().first_atom(id), {}, &Due::atom);
    };
    return {from(instance), from(network_[instance].end)};
  }

  void if_imminent(const Due& due, const Zone& zone, const auto& then) {
    if (!zone.can_reach(due.clock, due.lifetime)) return;
    Zone part = zone;
    part.at_least(due.clock, due.lifetime);
    const std::size_t guards = move_.guards.size();
    move_.guards.push_back({due.clock, Guard::AtLeast, due.lifetime});
    then(part);
    forget_guards(guards);
  }

  // One atom moves, for the first of its reasons that holds.
  void offer_alone(std::span<const Due> reasons, const Zone& zone) {
    move_.movers = {reasons[0].atom};
    if_imminent(reasons[0], zone, [&](Zone& part) { moves_.offer(move_, part, visit_); });
    if (reasons.size() == 1) return;
    const std::size_t guards = move_.guards.size();
    if (Zone rest = zone; rule_out(reasons[0], rest)) offer_alone(reasons.subspan(1), rest);
    forget_guards(guards);
  }

  bool rule_out(const Due& due, Zone& zone) {
    move_.guards.push_back({due.clock, Guard::Below, due.lifetime});
    return moves_.keep_below(zone, due.clock, due.lifetime);
  }

  void forget_guards(std::size_t kept) { move_.guards.erase(move_.guards.begin() + kept, move_.guards.end()); }

  // `rules` are those that agree with the case so far, which covers the children before `next`.
  void try_rules(const Level& level, const std::vector<const SelectRule*>& rules, std::size_t next, const Zone& zone) {
    if (rules.empty()) return select_without_rule(level, zone);
    while (next < level.children.size() && due_below(level.children[next]).empty()) ++next;
    if (next == level.children.size()) return select(rules[0]->winner, zone);
    const InstanceId child = level.children[next];
    std::vector<const SelectRule*> with, without;
    for (const SelectRule* rule : rules)
      (std::ranges::binary_search(rule->imminent, child) ? with : without).push_back(rule);

    const std::size_t guards = move_.guards.size();
    Zone rest = zone;
    const auto split_off = [&](const Due& due) {
      if_imminent(due, rest, [&](const Zone& part) { try_rules(level, with, next + 1, part); });
      return rule_out(due, rest);
    };
    if (std::ranges::all_of(due_below(child), split_off)) try_rules(level, without, next + 1, rest);
    forget_guards(guards);
  }

  bool has_tie(const Level& level, const Zone& zone) const {
    std::vector<const Due*> earlier;
    for (const InstanceId child : level.children) {
      for (const Due& due : due_below(child)) {
        Zone part = zone;
        const auto is_due = [&](const Due* other) { return part.can_reach(other->clock, other->lifetime); };
        if (part.at_least(due.clock, due.lifetime) && std::ranges::any_of(earlier, is_due)) return true;
      }
      for (const Due& due : due_below(child)) earlier.push_back(&due);
    }
    return false;
  }

  void select_without_rule(const Level& level, Zone zone) {
    if (!level.any && !level.has_list && !moves_.has_relied_on_order_)
      moves_.has_relied_on_order_ = has_tie(level, zone);
    const std::size_t guards = move_.guards.size();
    for (const InstanceId child : level.children) {
      select(child, zone);
      if (!level.any && !std::ranges::all_of(due_below(child), [&](const Due& due) { return rule_out(due, zone); }))
        break;
    }
    forget_guards(guards);
  }

  void extend_set(std::size_t next, Zone& zone) {
    const std::size_t guards = move_.guards.size();
    const std::size_t movers = move_.movers.size();
    for (; next < due_.size(); ++next) {
      const Due& due = due_[next];
      if (!zone.can_reach(due.clock, due.lifetime)) continue;
      if (zone.can_be_below(due.clock, due.lifetime)) {
        Zone part = zone;
        if (rule_out(due, part)) extend_set(next + 1, part);
        move_.guards.pop_back();
      }
      zone.at_least(due.clock, due.lifetime);
      move_.guards.push_back({due.clock, Guard::AtLeast, due.lifetime});
      if (move_.movers.empty() || move_.movers.back() != due.atom) move_.movers.push_back(due.atom);
    }
    if (!move_.movers.empty() || move_.inputs != 0) visit_(move_, zone);
    move_.movers.resize(movers);
    forget_guards(guards);
  }

  const Moves& moves_;
  const Network& network_;
  const Visit& visit_;
  std::vector<Due> due_;  // those that are imminent somewhere in the zone
  Move move_;
};

Moves::Moves(const Machine& machine, Grain grain, bool all_ties) : machine_(machine), grain_(grain) {
  const Network& network = machine.slice().network();
  for (InstanceId id = root_instance; id != network[root_instance].end; id = InstanceId(id.index() + 1)) {
    if (network.model_of(id).atomic) continue;
    const auto found = network.selections.find(id);
    const Selection selection = found != network.selections.end() ? found->second : Selection();
    levels_[id] = {network.children_in_tie_order(id), selection.rules,
                   selection.any || (all_ties && !selection.has_list), selection.has_list};
  }
}

void Moves::for_each_internal(ConfigId config, const Zone& zone, const Visit& visit) const {
  if (machine_[config].stopped) return;
  Split split(*this, config, zone, visit);
  if (machine_.slice().unsliced().parallel) return split.imminent_sets(0, zone);
  split.select(root_instance, zone);
  if (machine_.holds_outputs(config)) return;
  const auto end_window = [&](ClockId clock, Lifetime lifetime) {
    if (!lifetime.is_window() || (lifetime.lo > 0 && !zone.can_reach(clock, lifetime.lo))) return;
    Zone part = zone;
    if (lifetime.lo > 0) part.at_least(clock, lifetime.lo);
    const Atom atom = clock % machine_.atoms().count();
    const auto timer = clock != atom ? std::optional(clock) : std::nullopt;
    Move move{Move::Internal, {atom}, 0, {}, timer};
    if (lifetime.lo > 0) move.guards.push_back({clock, Guard::AtLeast, lifetime.lo});
    offer(move, part, visit);
  };
  machine_.for_each_lifetime(config, end_window);
}

void Moves::for_each_with_inputs(ConfigId config, const Zone& zone, BagId inputs, const Visit& visit) const {
  if (machine_[config].stopped) return;
  if (machine_.slice().unsliced().parallel) return Split(*this, config, zone, visit).imminent_sets(inputs, zone);
  Zone whole = zone;
  offer({Move::Input, {}, inputs}, whole, visit);
}

}  // namespace devsc::explore
