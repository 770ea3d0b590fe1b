// Looks for an unending path of a given kind among the reachable states.
//
// With inclusion, every real such path shows as a cycle, but a cycle need not be a real path. So a search with
// inclusion can prove that there is none. Only where it finds a cycle that is not confirmed does one with equality
// follow, in which every cycle is real.
#pragma once

#include "compiler/explore/machine/machine.h"
#include "compiler/explore/zones/reachable.h"

namespace devsc::explore {

struct CycleQuery {
  // An empty test is always true.
  std::function<bool(ConfigId)> stays_in = {};
  std::function<bool(ConfigId)> passes_through = {};
  std::function<bool(ConfigId source, const Step&)> takes_only = {};
  bool stays_waiting = false;

  // Time can pass without bound along a cycle exactly when it restarts every bounded lifetime and has a state in
  // which none is 0. Nothing else can hold time up, because a clock is compared with no other bound.
  // With clocks that are copied or compared, this is only necessary.
  bool lets_time_pass = false;
  bool makes_progress = false;
};

struct Lasso {
  std::vector<Step> stem, loop;
};

struct CycleResult {
  enum Verdict {
    None,         // if `doubt` is null, there is none
    Confirmed,    // `confirm` returned true
    Unconfirmed,  // there is one, but `confirm` returned false, or was not given
  };

  Verdict verdict = None;
  HaltPtr doubt = {};
};

CycleResult find_cycle(const Reachable& reachable, const Machine& machine, const CycleQuery& query,
                       SearchBudget& budget, const std::function<bool(const Lasso&)>& confirm = {});

}  // namespace devsc::explore
