// The terms in which accept and verify speak of one step of a network.
#pragma once

#include <boost/container/small_vector.hpp>
#include <memory>

#include "compiler/eval/transitions.h"

namespace devsc::explore {

template <class T, std::size_t InPlace = 4>
using Few = boost::container::small_vector<T, InPlace>;

// An atomic component, numbered in declaration order.
using Atom = std::uint32_t;
// An atom's te has the atom's number. Then come the timers of processes and the instants in the state, and last these
// three. A clock's value is the time since its instant, and is negative until then.
using ClockId = std::uint32_t;
inline constexpr ClockId now_clock = UINT32_MAX - 2;  // always 0
inline constexpr ClockId start_clock = UINT32_MAX - 1;
inline constexpr ClockId watch_clock = UINT32_MAX;  // the search's own
// Wide enough that sums of times never overflow.
using Wide = __int128_t;
// A list of messages. 0 is the empty one.
using BagId = std::uint32_t;
// The state variables and lifetimes of all components.
using ConfigId = std::uint32_t;

struct Lifetime {
  Time lo = time_inf;
  Time hi = time_inf;

  bool is_window() const { return lo < hi; }
  bool is_bounded() const { return hi != time_inf; }
  bool operator==(const Lifetime&) const = default;
};

// Why a path cannot be followed further.
struct Halt {
  enum Kind {
    Error,      // the model has failed
    Undecided,  // what happens next is not known
    Limit,      // nor is it worth searching on
  };

  Kind kind = Error;
  std::string cause;
  Location where = {};
  InstanceId instance = {};
  std::vector<Location> callers = {};  // that lead from the library back to the model
};
using HaltPtr = std::shared_ptr<const Halt>;

struct Guard {
  enum Relation { AtLeast, Below };

  ClockId clock;
  Relation relation;
  Time bound;
};

// That one clock minus another is below the bound, or at most the bound.
struct Difference {
  ClockId plus, minus;
  Time bound = 0;
  bool strict = false;

  Difference negated() const { return {minus, plus, -bound, !strict}; }
};

// A value for a clock: that of another before the step, plus a time.
struct ClockSource {
  ClockId from = now_clock;
  Time shift = 0;

  bool operator==(const ClockSource&) const = default;
};

struct ClockCopy {
  ClockId to;
  ClockSource source;
};

// What the conditions of the property in question say of a state.
struct Marks {
  bool trigger = false;
  bool goal = false;

  bool operator==(const Marks&) const = default;
};

// What sets a step off.
struct Move {
  enum Kind { Start, Internal, Input, Wait };

  Kind kind = Internal;
  Few<Atom> movers = {};  // those that have their internal event, in declaration order
  BagId inputs = 0;
  Few<Guard> guards = {};              // when it can happen, besides that no lifetime is overdue
  std::optional<ClockId> window = {};  // the `wait between` that ends, alone, in the mover
};

// NOLINTNEXTLINE(bugprone-exception-escape): moving a small vector never has to grow it
struct Step {
  Move move;
  Few<Int> choices = {};  // what each `choose` gave
  BagId outputs = 0;
  Few<ClockId, 8> restarted = {};       // in order
  std::optional<ConfigId> target = {};  // none if it halts before its end
  HaltPtr halt = {};
  bool progress = false;                     // it restarts the search's own clock
  Few<ClockCopy, 2> copies = {};             // these override `restarted`
  std::vector<Difference> tests = {};        // how the questions of its code came out, where the zone left them open
  std::vector<Difference> later_tests = {};  // likewise of the conditions, about the clocks after it
  Marks marks = {};                          // of its target
};

// What code whose times are symbols asks about the clocks.
struct Question {
  enum Kind {
    Holds,  // 1 or 0
    Value,  // of the difference, if it has just one
    Miss,   // no answer: the code cannot go on, for want of that value
  };

  Kind kind;
  Difference about;
};

// The search has learned that the states found so far are too coarse, and must begin again.
struct SearchAgain {};

// What code is told about time. Throws a Halt if it is not known.
class Readings {
 public:
  virtual ~Readings() = default;
  // Code that has no symbols asks these three, and code that has them asks only the last.
  virtual Time now(InstanceId /*reader*/, const Node& at) { unexpected(at); }
  virtual Time elapsed(Atom /*atom*/, const Node& at) { unexpected(at); }
  virtual bool has_reached(ClockId /*clock*/, Time /*lifetime*/) { throw std::logic_error("no timer is known here"); }
  virtual std::optional<Time> answer(const Question& /*question*/) { throw std::logic_error("no zone is known here"); }
};

}  // namespace devsc::explore
