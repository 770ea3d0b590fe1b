// A network without its clocks: its configurations, and what each move makes of one.
#pragma once

#include <unordered_map>

#include "compiler/explore/machine/atoms.h"

namespace devsc::explore {

struct Config {
  Few<StateId, 10> states;  // by atom
  bool stopped = false;

  bool operator==(const Config&) const = default;
};

// An invariant, an `accepting` or a side of a property, of one instance.
struct Condition {
  InstanceId instance;
  FunctionId function;
};

// What the `accepting` members say of a configuration.
struct Acceptance {
  std::vector<std::uint32_t> unmet;  // in Machine::clauses(); one that fails to evaluate is unmet
  HaltPtr halt = {};
};

// What the invariants and the conditions of properties say of a state.
struct Judgement {
  HaltPtr halt = {};
  Marks marks = {};
};

class Machine {
 public:
  using Visit = std::function<void(Step&)>;
  // Which steps are of interest, by their root outputs. The transitions of the others are not run.
  struct Filter {
    std::function<bool(std::size_t position, const PortValue& output)> allows;
    bool needs_one = false;
  };

  Machine(const Slice& slice, Terms terms, SearchBudget& budget);

  const Slice& slice() const { return slice_; }
  Atoms& atoms() { return atoms_; }
  const Atoms& atoms() const { return atoms_; }
  const Config& operator[](ConfigId id) const { return configs_[id]; }
  // Nothing is scheduled after `stop`.
  Lifetime lifetime(ConfigId id, Atom atom) const {
    return configs_[id].stopped ? Lifetime() : atoms_[configs_[id].states[atom]].lifetime;
  }
  std::span<const Timer> timers(ConfigId id, Atom atom) const {
    return configs_[id].stopped ? std::span<const Timer>() : atoms_[configs_[id].states[atom]].timers;
  }
  // Those in process form, which alone have timers and hold outputs.
  const std::vector<Atom>& process_atoms() const { return process_atoms_; }
  bool holds_outputs(ConfigId id) const;
  // Visits the clock and the lifetime of each atom, and of each timer.
  void for_each_lifetime(ConfigId id, const auto& visit) const {
    for (Atom atom = 0; atom < atoms_.count(); ++atom) visit(atom, lifetime(id, atom));
    for (const Atom atom : process_atoms_) {
      for (const Timer& timer : timers(id, atom)) visit(timer.clock, timer.lifetime);
    }
  }
  bool any_lifetime(ConfigId id, const auto& test) const {
    bool found = false;
    for_each_lifetime(id, [&](ClockId /*clock*/, Lifetime lifetime) { found = found || test(lifetime); });
    return found;
  }
  const AtomState& state(ConfigId id, Atom atom) const { return atoms_[configs_[id].states[atom]]; }

  // Both visit each way in which the step can go, those that halt included, always in the same order.
  void start(const Visit& visit);
  void perform(ConfigId source, const Move& move, Readings& readings, const Visit& visit,
               const Filter* filter = nullptr);

  // Whether its conditions compare times that come from the clock. Then a step has not judged it, and `judge` must.
  bool needs_zone(ConfigId id) const { return verdicts_[id].needs_zone; }
  Judgement judge(ConfigId id, Readings* readings);

  const std::vector<Condition>& clauses() const { return clauses_; }
  const Acceptance& acceptance(ConfigId id);

  // In a replay: what each mover of the last step emitted.
  const Few<BagId>& emitted() const { return emitted_; }

  // A measure of the memory in use, and the way to carry a configuration over to a fresh machine.
  std::size_t values_held() const { return atoms_.values_held() + configs_.size() * (atoms_.count() + 1); }
  ConfigId adopt(const Machine& other, ConfigId id);

 private:
  struct ConfigHash {
    std::size_t operator()(const Config& config) const { return WordsHash()(config.states); }
  };
  struct Verdict {
    Marks marks = {};
    bool is_broken = false;
    bool needs_zone = false;
  };
  using Picks = Few<const Outcome*, 10>;

  void combine(std::span<const Outcomes> lists, Step& step, const Visit& visit, const auto& with_each);
  void deliver(Config config, const Picks& sent, Readings& readings, Step& step, const Visit& visit);
  void finish(Config config, std::span<const Atom> touched, const Picks& sent, const Picks& picks, Step& step,
              const Visit& visit);
  BagId joined(const Few<BagId>& bags);
  ConfigId add(Config config);

  const Slice& slice_;
  SearchBudget& budget_;
  Atoms atoms_;
  std::vector<Atom> process_atoms_;
  std::vector<Condition> invariants_, clauses_, sides_;
  std::vector<Verdict> verdicts_;  // by configuration
  Interner<Config, ConfigHash> configs_;
  std::unordered_map<ConfigId, HaltPtr> broken_;
  std::vector<const Acceptance*> acceptances_;  // by configuration, once asked for
  std::map<std::pair<std::vector<std::uint32_t>, HaltPtr>, Acceptance> distinct_acceptances_;
  std::size_t ways_ = 0;
  Few<BagId> emitted_;
};

}  // namespace devsc::explore
