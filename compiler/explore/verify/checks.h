// The five checks, over one search of a network's zone graph.
#pragma once

#include "compiler/explore/verify.h"
#include "compiler/explore/verify/finding.h"

namespace devsc::explore {

std::map<Check, Finding> make_checks(const Slice& slice, const std::set<Check>& checks, bool all_ties,
                                     SearchBudget& budget, Effort& effort);

}  // namespace devsc::explore
