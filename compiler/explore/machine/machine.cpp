#include "compiler/explore/machine/machine.h"

#include <numeric>

namespace devsc::explore {
namespace {

constexpr std::size_t most_ways = std::size_t{1} << 24;

class TimeZero : public Readings {
 public:
  Time now(InstanceId /*reader*/, const Node& /*at*/) override { return 0; }
  Time elapsed(Atom /*atom*/, const Node& /*at*/) override { return 0; }
  bool has_reached(ClockId /*clock*/, Time lifetime) override { return lifetime == 0; }
};

const Outcome* next_unhalted(const std::vector<Outcome>& outcomes, const Outcome* from) {
  const Outcome* end = outcomes.data() + outcomes.size();
  from = std::find_if(from, end, [](const Outcome& outcome) { return !outcome.halt; });
  return from == end ? nullptr : from;
}

void append_choices(Step& step, const Outcome& outcome) {
  if (!outcome.choices.empty()) step.choices.insert(step.choices.end(), outcome.choices.begin(), outcome.choices.end());
}

}  // namespace

Machine::Machine(const Slice& slice, Terms terms, SearchBudget& budget)
    : slice_(slice), budget_(budget), atoms_(slice, terms, budget) {
  for (std::size_t id = 0; id < slice.network().instances.size(); ++id) {
    const Model& model = slice.network().model_of(InstanceId(id));
    for (const FunctionId invariant : model.invariants) invariants_.push_back({InstanceId(id), invariant});
    for (const FunctionId clause : model.accepting) clauses_.push_back({InstanceId(id), clause});
    for (const Property& property : model.properties) {
      // Only `verify` gives their conditions what they read.
      if (slice.purpose() != Purpose::Verify) break;
      if (property.trigger) sides_.push_back({InstanceId(id), property.trigger});
      sides_.push_back({InstanceId(id), property.goal});
    }
    if (model.lowered) process_atoms_.push_back(atoms_.first_atom(InstanceId(id)));
  }
}

bool Machine::holds_outputs(ConfigId id) const {
  return std::ranges::any_of(process_atoms_,
                             [&](Atom atom) { return atoms_.holds_outputs(atom, atoms_[configs_[id].states[atom]]); });
}

// Visits each halt in the lists once, and calls `with_each` for every way to pick another outcome from each list.
// That returns how many of the picks it has looked at, so that ways which differ only in the rest are skipped.
void Machine::combine(std::span<const Outcomes> lists, Step& step, const Visit& visit, const auto& with_each) {
  const std::size_t choices_before = step.choices.size();
  Picks picks;
  for (const Outcomes& list : lists) {
    for (const Outcome& outcome : *list) {
      if (!outcome.halt) continue;
      Step halted{step.move, step.choices, step.outputs, {}, {}, outcome.halt};
      append_choices(halted, outcome);
      visit(halted);
    }
    picks.push_back(next_unhalted(*list, list->data()));
    if (picks.back() == nullptr) return step.choices.resize(choices_before);
    append_choices(step, *picks.back());
  }
  for (;;) {
    if (++ways_ > most_ways) throw LimitReached("one step can go in too many ways; choose among fewer values");
    std::size_t place = with_each(picks);
    step.choices.resize(choices_before);
    for (; place > 0; --place) {
      picks[place - 1] = next_unhalted(*lists[place - 1], picks[place - 1] + 1);
      if (picks[place - 1] != nullptr) break;
    }
    if (place == 0) return;
    for (; place < picks.size(); ++place) picks[place] = next_unhalted(*lists[place], lists[place]->data());
    for (const Outcome* pick : picks) append_choices(step, *pick);
    budget_.watch_memory();
  }
}

void Machine::start(const Visit& visit) {
  ways_ = 0;
  std::vector<Atom> everyone(atoms_.count());
  std::iota(everyone.begin(), everyone.end(), 0);
  TimeZero readings;
  std::vector<Outcomes> lists;
  lists.reserve(everyone.size());
  for (const Atom atom : everyone) lists.push_back(atoms_.start(atom, readings));
  Config config;
  config.states.resize(everyone.size());
  Step step{{Move::Start}};
  combine(lists, step, visit, [&](const Picks& picks) {
    finish(config, everyone, {}, picks, step, visit);
    return picks.size();
  });
}

void Machine::perform(ConfigId source, const Move& move, Readings& readings, const Visit& visit, const Filter* filter) {
  ways_ = 0;
  emitted_.clear();
  const Config& config = configs_[source];
  Few<Outcomes> lists;
  if (move.inputs != 0) lists.push_back(atoms_.route_inputs(move.inputs, readings));
  for (const Atom mover : move.movers)
    lists.push_back(atoms_.output(mover, config.states[mover], move.window, readings));
  Step step{move};
  combine({lists.data(), lists.size()}, step, visit, [&](const Picks& sent) {
    Few<BagId> outputs;
    std::size_t shown = 0;
    for (std::size_t sender = 0; sender < sent.size(); ++sender) {
      if (sent[sender]->outputs != 0) outputs.push_back(sent[sender]->outputs);
      const auto allowed = [&](const PortValue& output) { return filter->allows(shown++, output); };
      if (filter != nullptr && !std::ranges::all_of(atoms_.messages(sent[sender]->outputs), allowed)) return sender + 1;
    }
    step.outputs = joined(outputs);
    if (filter == nullptr || !filter->needs_one || shown > 0) deliver(config, sent, readings, step, visit);
    return sent.size();
  });
}

BagId Machine::joined(const Few<BagId>& bags) {
  if (bags.size() < 2) return bags.empty() ? 0 : bags[0];
  Bag all;
  for (const BagId bag : bags) all.insert(all.end(), atoms_.messages(bag).begin(), atoms_.messages(bag).end());
  return atoms_.add(std::move(all));
}

void Machine::deliver(Config config, const Picks& sent, Readings& readings, Step& step, const Visit& visit) {
  const Few<Atom>& movers = step.move.movers;
  Few<std::pair<Atom, BagId>, 10> arrivals;
  for (const Outcome* outcome : sent)
    arrivals.insert(arrivals.end(), outcome->deliveries.begin(), outcome->deliveries.end());
  emitted_.clear();
  for (std::size_t mover = 0; mover < movers.size(); ++mover) {
    const Outcome& outcome = *sent[sent.size() - movers.size() + mover];
    config.states[movers[mover]] = outcome.state;
    emitted_.push_back(outcome.emitted);
    if (!outcome.is_whole) arrivals.emplace_back(movers[mover], 0);
  }
  // Only among several senders does the order of one receiver's arrivals matter.
  const auto receiver_of = [](const std::pair<Atom, BagId>& arrival) { return arrival.first; };
  if (sent.size() > 1) {
    std::ranges::stable_sort(arrivals, {}, receiver_of);
  } else {
    std::ranges::sort(arrivals, {}, receiver_of);
  }

  Few<Atom, 10> touched;
  Few<Outcomes, 10> lists;
  for (auto arrival = arrivals.begin(); arrival != arrivals.end();) {
    const Atom atom = arrival->first;
    Few<BagId> bags;
    for (; arrival != arrivals.end() && arrival->first == atom; ++arrival) {
      if (arrival->second != 0) bags.push_back(arrival->second);
    }
    const bool moves = std::binary_search(movers.begin(), movers.end(), atom);
    touched.push_back(atom);
    lists.push_back(atoms_.transition(atom, config.states[atom], moves, joined(bags), readings));
  }
  combine({lists.data(), lists.size()}, step, visit, [&](const Picks& picks) {
    finish(config, {touched.data(), touched.size()}, sent, picks, step, visit);
    return picks.size();
  });
}

void Machine::finish(Config config, std::span<const Atom> touched, const Picks& sent, const Picks& picks, Step& step,
                     const Visit& visit) {
  step.restarted.clear();
  step.copies.clear();
  for (std::size_t place = 0; place < touched.size(); ++place) {
    config.states[touched[place]] = picks[place]->state;
    if (picks[place]->restarted) step.restarted.push_back(touched[place]);
  }
  // In process form, `output` is the whole of an own event.
  if (!sent.empty() && sent.back()->is_whole) step.restarted.push_back(step.move.movers[0]);
  for (const Picks* outcomes : {&sent, &picks}) {
    for (const Outcome* outcome : *outcomes) {
      config.stopped = config.stopped || outcome->stops;
      for (const ClockId timer : outcome->timers_started) step.restarted.push_back(timer);
      for (const ClockCopy& copy : outcome->copies) step.copies.push_back(copy);
    }
  }
  if (!process_atoms_.empty()) std::ranges::sort(step.restarted);
  step.target = add(std::move(config));
  step.halt = verdicts_[*step.target].is_broken ? broken_.at(*step.target) : nullptr;
  step.marks = verdicts_[*step.target].marks;
  step.progress = false;
  visit(step);
}

ConfigId Machine::add(Config config) {
  const std::size_t known = configs_.size();
  const ConfigId id = configs_(std::move(config));
  if (id < known) return id;
  verdicts_.emplace_back();
  try {
    const Judgement judgement = judge(id, nullptr);
    verdicts_[id] = {judgement.marks, judgement.halt != nullptr};
    if (judgement.halt) broken_[id] = judgement.halt;
  } catch (const NeedsZone&) {
    verdicts_[id].needs_zone = true;
  }
  return id;
}

Judgement Machine::judge(ConfigId id, Readings* readings) {
  const auto& states = configs_[id].states;
  const auto holds = [&](const Condition& condition) {
    return atoms_.judge(condition.instance, condition.function, {states.data(), states.size()}, readings).as_bool();
  };
  Judgement judgement;
  try {
    for (const Condition& invariant : invariants_) {
      if (holds(invariant)) continue;
      std::string cause;
      devs::format_fault(devs::sink_into(cause), devs::Fault::Invariant, 0, 0, 0);
      throw Halt{Halt::Error, cause, slice_.unsliced()[invariant.function].where, invariant.instance};
    }
    const std::optional<PropertyId>& asked = slice_.asked();
    for (const Condition& side : sides_) {
      if (!holds(side) || !asked || asked->instance != side.instance) continue;
      const Property& property = slice_.network().model_of(side.instance).properties[asked->index];
      if (side.function == property.trigger) judgement.marks.trigger = true;
      if (side.function == property.goal) judgement.marks.goal = true;
    }
  } catch (const Halt& halt) {
    judgement.halt = std::make_shared<Halt>(halt);
  }
  return judgement;
}

const Acceptance& Machine::acceptance(ConfigId id) {
  acceptances_.resize(configs_.size());
  if (acceptances_[id] != nullptr) return *acceptances_[id];
  Acceptance found;
  const auto& states = configs_[id].states;
  for (std::uint32_t clause = 0; clause < clauses_.size(); ++clause) {
    try {
      if (atoms_.judge(clauses_[clause].instance, clauses_[clause].function, {states.data(), states.size()}).as_bool())
        continue;
    } catch (const NeedsZone&) {
      throw LimitReached(slice_.unsliced().sources->position(slice_.unsliced()[clauses_[clause].function].where) +
                         ": this `accepting` compares times that come from the clock; compare them in a transition, "
                         "and keep the result");
    } catch (const Halt& halt) {
      if (halt.kind != Halt::Error) {
        throw LimitReached(slice_.unsliced().sources->position(halt.where) + ": " + halt.cause);
      }
      if (!found.halt) found.halt = std::make_shared<Halt>(halt);
    }
    found.unmet.push_back(clause);
  }
  acceptances_[id] = &distinct_acceptances_.try_emplace({found.unmet, found.halt}, found).first->second;
  return *acceptances_[id];
}

ConfigId Machine::adopt(const Machine& other, ConfigId id) {
  Config config = other[id];
  for (Atom atom = 0; atom < config.states.size(); ++atom) {
    config.states[atom] = atoms_.add(atom, other.atoms_[config.states[atom]]);
  }
  return add(std::move(config));
}

}  // namespace devsc::explore
