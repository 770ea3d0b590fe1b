// Finds the cases of a model's `ta` in which a restart loses time.
#pragma once

#include <set>

#include "compiler/ir/program.h"

namespace devsc {

using FieldSet = std::set<std::uint32_t>;

// One result of `ta`, and the conditions that lead to it.
struct TimedCase {
  struct Guard {
    const Node* condition;
    bool holds;
    FieldSet reads = {};
  };

  std::vector<Guard> guards;
  Location where;
  FieldSet reads = {};
};

class Lifetimes {
 public:
  // `owned` has all functions that see the model's fields.
  Lifetimes(const Program& program, const Model& model, const std::vector<const Function*>& owned);
  Lifetimes(const Lifetimes&) = delete;

  // A restart loses nothing of a lifetime that is 0 or `inf`, is reckoned from `now`, or is exponential.
  const std::vector<TimedCase>& timed_cases() const { return cases_; }

 private:
  using Guards = std::vector<TimedCase::Guard>;

  std::vector<Guards> follow(const Node& code, std::vector<Guards> paths);
  bool can_be_timed(const Node& time, bool drawn_anew);
  bool returns_timed(FunctionId function, bool drawn_anew);
  FieldSet fields_read(const Node& code) const;

  const Program& program_;
  const Model& model_;
  Node ta_;  // the guards point into it
  std::vector<TimedCase> cases_;
  std::multimap<std::uint32_t, const Node*> changes_;  // to the fields that are times
  std::map<std::uint32_t, bool> timed_fields_;
  std::map<std::pair<FunctionId, bool>, bool> timed_functions_;
};

}  // namespace devsc
