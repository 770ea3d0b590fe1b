// Says why a segment is rejected, and what the model could have done instead.
#pragma once

#include "compiler/explore/accept/follower.h"

namespace devsc::explore {

inline constexpr const char* long_silence = "no output for a long time";
inline constexpr const char* silence_until_input = "no output until an input comes";
inline constexpr const char* silence_after_stop = "nothing, as `stop` has run";

std::string list_of(const Network& network, bool output, std::span<const PortValue> messages);
// That no path explains the event, and a line for each thing that was possible in its place.
std::string unexplained(const Network& network, const Event& event, std::size_t round, Time since,
                        const std::vector<std::string>& possible);

// The follower has failed to pass `event`. `round` counts from 1; it is 0 for rows that do not repeat.
std::string explain_event(const Follower& follower, const Event& event, std::size_t round, SearchBudget& budget);

// The follower has passed every event, but none of its states may end the segment.
std::string explain_end(const Follower& follower);

}  // namespace devsc::explore
