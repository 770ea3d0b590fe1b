// Whether some path shows a round of events again and again, and from some point on stays in QA.
#pragma once

#include "compiler/explore/accept/follower.h"

namespace devsc::explore {

struct Repetition {
  bool stays_in_qa = false;
  bool goes_on = false;  // whether in QA or not
  HaltPtr doubt = {};    // why a `false` above is not certain
  bool hit_limit = false;
  bool missed_now = false;
};

// `round` lasts for `period` and ends with a null event. The follower stands at the start of one such round.
Repetition repeat_for_ever(const Follower& follower, const Slice& slice, std::span<const Event> round, Time period,
                           RunKey run, SearchBudget& budget);

}  // namespace devsc::explore
