// Runs a component's operations on open times and serial numbers, for `verify`.
#pragma once

#include "compiler/explore/machine/open_times.h"
#include "compiler/explore/machine/serials.h"
#include "compiler/ir/symbols.h"

namespace devsc::explore {

// Any of its functions may throw a Halt or SearchAgain.
class Symbolic : public Symbols {
 public:
  // `open_window` gives what `between` is to return.
  Symbolic(Evaluator& evaluator, const Network& network, std::size_t atom_count, OpenTimes::Ask ask,
           std::function<Time(const Wait&, const Node&)> open_window);

  enum class Event { Start, OnTime, Other };  // OnTime: the end of a lifetime that is one known number
  void enter(Atom atom, InstanceId instance, AtomState& state, Event event);
  // For code that has no state of its own, or only reads.
  void enter_outside(InstanceId instance);
  void restart(bool tracks_elapsed);

  // For a time that is not negative.
  Wait wait_for(const Value& time);
  bool has_opened(const Anchor& anchor);
  // A serial number cannot leave its component, which alone could renumber it.
  void send(const Value& value);
  // At the end of a step: names the state's symbols in order, and adds the clocks that this sets.
  void rename(const Model& model, Few<ClockCopy, 2>& copies);

  std::size_t refusals() const { return serials_.refusals(); }

  Word settle(const Value& symbol) override;
  std::strong_ordering order(const Value& left, const Value& right) override;
  bool compare(Comparison comparison, const Value& left, const Value& right) override;
  std::optional<Value> evaluate(const Node& node, std::span<const Value> operands) override;

 private:
  auto or_halt(const auto& work);
  Halt undecided(std::string cause, const Trace& place) const;
  Trace here() const;
  std::optional<Value> calculate(const Node& node, std::span<const Value> operands);
  Value add(const Value& left, const Value& right, int sign);
  Value remaining();
  Value between(const Node& node, const Value& lo, const Value& hi);

  Evaluator& evaluator_;
  const Network& network_;
  std::size_t atom_count_;
  std::function<Time(const Wait&, const Node&)> open_window_;
  OpenTimes times_;
  Serials serials_;

  Atom atom_ = 0;
  InstanceId instance_;
  AtomState* state_ = nullptr;
  Event event_ = Event::Other;
  std::optional<Trace> long_sum_;  // where a time was last made of more than two instants
};

}  // namespace devsc::explore
