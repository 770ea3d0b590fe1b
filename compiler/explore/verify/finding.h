// What a search has found out about one check or property.
#pragma once

#include "compiler/explore/verify/replay.h"

namespace devsc::explore {

struct Finding {
  enum Verdict {
    Holds,
    Fails,
    NotMade,     // there is no `accepting`
    Undecided,   // see `doubt`
    Unfinished,  // the search ended soon after another check failed, or was interrupted
  };

  Verdict verdict = Unfinished;
  HaltPtr doubt = {};
  std::string summary = {};  // of the path, if there is one
  Story story = {};
  std::optional<Extreme> time = {};  // the earliest or the longest
  bool is_vacuous = false;           // the trigger of a `leadsto` is never reached
};

// What one search, or the last of several, adds to the account.
struct Effort {
  std::size_t states = 0;
  bool relied_on_order = false;
};

// Why a path that was found cannot be given as evidence.
HaltPtr unconfirmed(const Network& network, bool is_real);

}  // namespace devsc::explore
