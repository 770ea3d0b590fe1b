// Times that come from the clock: a known number, plus and minus some instants, each of which is a clock's.
//
// Invariant: during a step, an instant is named by its clock as that was before the step. So a time means the same in
// every component, and can go in a message. Only when a component's step is over do its instants get new names.
#pragma once

#include <functional>

#include "compiler/explore/machine/atom_state.h"
#include "compiler/explore/machine/interner.h"
#include "compiler/explore/machine/symbol_kind.h"

namespace devsc::explore {

// A time is of a form that clocks cannot express, and the zone does not fix it.
struct Inexpressible {};

// Each function takes numbers and symbols alike. Those that ask may throw Inexpressible.
class OpenTimes {
 public:
  using Ask = std::function<std::optional<Time>(const Question&)>;

  explicit OpenTimes(Ask ask) : ask_(std::move(ask)) {}

  Value now() { return instant({now_clock}); }
  // That at which a clock with this value was 0.
  Value instant(ClockSource clock);
  // Of finite times.
  Value sum(const Value& left, const Value& right, int sign = 1);
  bool is_simple(const Value& time) const { return sum_of(time).size() <= 2; }

  // `left < right`, or `left <= right`.
  bool is_below(const Value& left, const Value& right, bool strictly);
  Time number(const Value& time);
  // For a time that is not negative.
  Wait wait_for(const Value& time);
  // Gives these times instants of the atom's own, and returns the values of their clocks in order.
  std::vector<ClockSource> rename(std::span<Value* const> times, Atom atom, std::size_t atom_count);

 private:
  struct Term {
    ClockId clock;
    int factor;
    bool may_be_early;  // before the start

    bool operator==(const Term&) const = default;
  };
  struct Sum {
    Few<Term> terms;  // in the order of their clocks
    Wide constant = 0;

    void add(Term term);
    int size() const;
    // 1 for an instant, and 0 for a span.
    int weight() const;
    bool operator==(const Sum&) const = default;
  };
  struct Hash {
    std::size_t operator()(const Sum& sum) const;
  };

  Sum sum_of(const Value& time) const { return time.is_symbol() ? sums_[index_of(time)] : Sum{{}, time.as_int()}; }
  Sum combined(const Value& left, const Value& right, int sign) const;
  Value value_of(Sum sum);
  void shorten(Sum& sum, int size);
  bool cancel_a_pair(Sum& sum, Question::Kind kind);

  Ask ask_;
  Interner<Sum, Hash> sums_;
};

}  // namespace devsc::explore
