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
// An atom's te has the atom's number. The timers of processes come after those, and the search's own clock is last.
using ClockId = std::uint32_t;
inline constexpr ClockId watch_clock = UINT32_MAX;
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

// What sets a step off.
struct Move {
  enum Kind { Start, Internal, Input, Wait };

  Kind kind = Internal;
  Few<Atom> movers = {};  // those that have their internal event, in declaration order
  BagId inputs = 0;
  Few<Guard> guards = {};              // when it can happen, besides that no lifetime is overdue
  std::optional<ClockId> window = {};  // the `wait between` that ends, alone, in the mover
};

struct Step {
  Move move;
  Few<Int> choices = {};  // what each `choose` gave
  BagId outputs = 0;
  Few<ClockId, 8> restarted = {};       // in order
  std::optional<ConfigId> target = {};  // none if it halts before its end
  HaltPtr halt = {};
  bool progress = false;  // it restarts the search's own clock
};

// What code is told about time. Throws a Halt if it is not known.
class Readings {
 public:
  virtual ~Readings() = default;
  virtual Time now(InstanceId reader, const Node& at) = 0;
  virtual Time elapsed(Atom atom, const Node& at) = 0;
  virtual bool has_reached(ClockId clock, Time lifetime) = 0;
};

}  // namespace devsc::explore
