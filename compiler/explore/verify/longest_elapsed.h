// How long the components that read `elapsed` can go without a restart. Where one is passive, only the others bound it.
#pragma once

#include "compiler/explore/verify/open_network.h"

namespace devsc::explore {

// By atom; `inf` where a search of at most `most_states`, with those clocks running, shows no bound.
std::vector<Time> longest_elapsed(Machine& machine, Precision precision, bool all_ties, std::size_t most_states,
                                  SearchBudget& budget);

}  // namespace devsc::explore
