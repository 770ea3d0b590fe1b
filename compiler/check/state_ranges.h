// Intervals for the counts, flags, enums and lengths in a component's state, on one path through its code.
// They serve warnings alone: where there would be too many paths, some are dropped.
#pragma once

#include <map>

#include "compiler/ir/code.h"

namespace devsc {

inline constexpr std::size_t most_paths = 32;
inline constexpr std::size_t most_quantities = 12;  // that are followed on one path

// Invariant: on the path, each quantity lies within its interval. One without an entry may have any value of its type.
class StateRanges {
 public:
  struct Split {
    std::vector<StateRanges> holds;
    std::vector<StateRanges> fails;
  };

  // The ways in which a condition that changes nothing can come out.
  static Split split(const std::vector<StateRanges>& paths, const Node& condition);
  // Follows an operation that changes a place, and whose operands change nothing.
  void apply(const Node& change);
  void forget_field(std::uint32_t field) { forget({field}); }

  bool operator<(const StateRanges& other) const { return known_ < other.known_; }

 private:
  using Quantity = std::vector<std::uint32_t>;  // a field, then members of structs, then perhaps `length`
  using Interval = std::pair<Int, Int>;         // with both its ends

  static Quantity quantity_of(const Node& node);
  static Split compare(const std::vector<StateRanges>& paths, const Node& quantity, Comparison comparison, Int bound);
  Interval interval(const Quantity& quantity, Type type) const;
  void learn(const Quantity& quantity, Interval interval);
  void forget(const Quantity& whole);

  std::map<Quantity, Interval> known_;
};

// The function's code, in which a `match` on state tests the state itself, and not a temporary.
Node with_subjects_inlined(const Function& function);

}  // namespace devsc
