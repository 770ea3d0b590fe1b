// Says why a segment is rejected, and what the model could have done instead.
#pragma once

#include "compiler/explore/accept/follower.h"

namespace devsc::explore {

// The follower has failed to pass `event`. `round` counts from 1; it is 0 for rows that do not repeat.
std::string explain_event(const Follower& follower, const Event& event, std::size_t round, SearchBudget& budget);

// The follower has passed every event, but none of its states may end the segment.
std::string explain_end(const Follower& follower);

}  // namespace devsc::explore
