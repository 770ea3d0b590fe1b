// The five checks, over one search of a network's zone graph.
#pragma once

#include "compiler/explore/verify.h"
#include "compiler/explore/verify/replay.h"

namespace devsc::explore {

struct Finding {
  enum Verdict {
    Holds,
    Fails,
    NotMade,     // there is no `accepting`
    Undecided,   // see `doubt`
    Unfinished,  // the search ended soon after another check failed
  };

  Verdict verdict = Unfinished;
  HaltPtr doubt = {};
  std::string summary = {};  // of a failure
  Story story = {};
};

struct Findings {
  std::map<Check, Finding> by_check;
  std::size_t states = 0;
};

Findings make_checks(const Slice& slice, const VerifyOptions& options, SearchBudget& budget);

}  // namespace devsc::explore
