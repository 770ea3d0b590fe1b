// Runs the code of one atomic component at a time, in every way that `choose` allows, and remembers the outcomes.
#pragma once

#include <array>
#include <functional>
#include <unordered_set>

#include "compiler/eval/router.h"
#include "compiler/eval/transitions.h"
#include "compiler/explore/budget.h"
#include "compiler/explore/machine/interner.h"
#include "compiler/explore/machine/symbolic.h"
#include "compiler/explore/machine/timers.h"
#include "compiler/explore/run_key.h"
#include "compiler/explore/slice/slice.h"

namespace devsc::explore {

struct Outcome {  // NOLINT(bugprone-exception-escape): as Step
  StateId state = 0;
  bool restarted = false;
  bool stops = false;
  Few<ClockId, 8> timers_started = {};
  BagId emitted = 0;  // on the component's own ports; only a replay keeps it
  BagId outputs = 0;
  std::vector<std::pair<Atom, BagId>> deliveries = {};  // by receiver
  std::vector<Int> choices = {};
  HaltPtr halt = {};
  Few<ClockCopy, 2> copies = {};
  bool is_whole = false;      // it is of `output`, and of the internal transition after that
  bool is_too_early = false;  // a window has not opened, so there is no such step
};
using Outcomes = std::shared_ptr<const std::vector<Outcome>>;

struct Terms {
  std::optional<RunKey> run = {};  // without one, a draw that matters is undecided
  bool replay = false;             // takes its choices from a script
  bool unsliced = false;           // runs the code as written, with nothing left out
  bool lists_states = false;
};

// A condition cannot be judged without the zone.
struct NeedsZone {};

class Atoms : private Transitions, private Router {
 public:
  Atoms(const Slice& slice, Terms terms, SearchBudget& budget);

  std::size_t count() const { return instances_.size(); }
  InstanceId instance(Atom atom) const { return instances_[atom]; }
  // The first atom that is this instance, or is below or after it. The end of the network has one too.
  Atom first_atom(InstanceId instance) const { return first_atoms_[instance.index()]; }

  const AtomState& operator[](StateId state) const { return states_[state]; }
  StateId add(Atom atom, AtomState state);
  bool holds_outputs(Atom atom, const AtomState& state) const;
  const Bag& messages(BagId id) const { return bags_[id]; }
  BagId add(Bag bag) { return bags_(std::move(bag)); }
  std::size_t values_held() const { return values_held_ + bags_.size(); }

  // If the terms ask for it: every state that an atom has had, between the events of one step too.
  const std::unordered_set<StateId>& states_met(Atom atom) const { return states_met_[atom]; }
  std::size_t largest_bag() const { return largest_bag_; }

  Outcomes start(Atom atom, Readings& readings);
  Outcomes output(Atom atom, StateId state, std::optional<ClockId> window, Readings& readings);
  Outcomes route_inputs(BagId inputs, Readings& readings);
  // Internal if it `moves`, external if it has a bag, confluent if both.
  Outcomes transition(Atom atom, StateId state, bool moves, BagId bag, Readings& readings);

  // Evaluates a condition or a limit, with a state for each atom. Throws a Halt, or NeedsZone if it has no readings.
  Value judge(InstanceId instance, FunctionId function, std::span<const StateId> states, Readings* readings = nullptr);

  // Whether a clock was ever set from another, or to anything but 0, or code has told its values apart.
  bool has_free_clocks() const { return has_free_clocks_; }

  void set_script(std::span<const Int> choices) { script_ = choices; }

 private:
  struct StateHash {
    std::size_t operator()(const AtomState& state) const;
  };
  struct BagHash {
    std::size_t operator()(const Bag& bag) const;
  };
  enum Request : std::uint32_t { Starting, Emitting, Routing, Moving, Receiving };
  using Key = std::array<std::uint32_t, 4>;
  struct Choice {
    Int value, last;
  };

  // What code does next, given the answers so far: it asks one more question, or has these outcomes.
  struct Memory {
    std::optional<Time> answer;  // the last of those
    Outcomes outcomes;
    Question question;
    std::vector<Memory> by_answer;
  };

  // choices.cpp
  Outcomes recall(const Key& key, Readings& readings, const auto& body) {
    const Outcomes* known = remembered(key, readings);
    return known != nullptr ? *known : enumerate(key, readings, body);
  }
  const Outcomes* remembered(const Key& key, Readings& readings);
  void forget();
  void remember(const Key& key, const Outcomes& outcomes);
  std::optional<Time> ask(const Question& question);
  Outcomes enumerate(const Key& key, Readings& readings, const std::function<void()>& body);
  bool next_choices();
  void begin_evaluation();
  Halt halt_for(const ModelError& error);
  Int choose(InstanceId instance, Int lo, Int hi, const Node& at) override;
  Word chance_bits(InstanceId instance, const Node& at) override;

  void enter(Atom atom, AtomState state, bool moves);
  // Puts the timers back into the scheduler, if the model has them.
  void resume_timers(const std::function<bool(const Timer&)>& ends_now);
  bool has_reached(const Timer& timer);
  // After `output` the step is not over, and the state goes on to its transition.
  void leave(bool step_is_over = true);
  void note_clocks_set();
  Time open_window(const Wait& window, const Node& at);
  Time next_lifetime(InstanceId instance) override;
  const Model& model() const { return network_.model_of(instances_[atom_]); }
  void end_lifetime(InstanceId instance) override;
  void begin_lifetime(InstanceId instance, Time lifetime) override;
  void keep_lifetime(InstanceId instance) override;
  void pass(const Endpoint& port, const Value& value) override;
  void ask_for(const Change& change) override;
  void finish_routing();

  Value* state(InstanceId instance) override;
  Time now(const Node& at) override;
  Time elapsed(InstanceId instance, const Node& at) override;
  Time remaining(InstanceId instance, const Node& at) override;
  devs::Streams& streams(InstanceId /*instance*/) override { return stream_; }
  void stop() override { outcome_.stops = true; }
  Time between(InstanceId instance, Time lo, Time hi, const Node& at) override;

  const Slice& slice_;
  Terms terms_;
  SearchBudget& budget_;
  std::vector<InstanceId> instances_;
  std::vector<Atom> first_atoms_;
  std::vector<std::vector<std::size_t>> with_tasks_;  // by model: the variables that hold any
  std::vector<devs::Streams> streams_;
  Interner<AtomState, StateHash> states_;
  Interner<Bag, BagHash> bags_;
  std::size_t values_held_ = 0;
  std::vector<std::unordered_set<StateId>> states_met_;
  std::size_t largest_bag_ = 0;
  Interner<Key, WordsHash> keys_;
  std::deque<Memory> memory_;  // by key
  std::size_t outcomes_remembered_ = 0;
  std::unique_ptr<Symbolic> symbolic_;  // in a search of `verify`
  std::size_t refusals_heeded_ = 0;
  std::vector<bool> tracks_elapsed_;  // by atom
  bool has_free_clocks_ = false;

  // The evaluation under way.
  Readings* readings_ = nullptr;
  bool read_time_ = false;
  std::vector<std::pair<Question, std::optional<Time>>> answers_;
  std::vector<Choice> trail_;
  std::size_t choices_made_ = 0;
  std::span<const Int> script_;
  devs::Streams stream_, moot_stream_;
  Outcome outcome_;
  Atom atom_ = 0;
  AtomState current_;
  bool moves_ = false;
  bool has_several_events_ = false;
  std::optional<Wait> next_wait_;  // what `ta` has asked for, if that is more than a number
  std::vector<Wait> windows_waited_;
  Bag root_outputs_;
  std::map<Atom, Bag> deliveries_;
  std::span<const StateId> judged_;
};

}  // namespace devsc::explore
