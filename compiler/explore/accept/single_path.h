// Follows a segment by simply running the model. A row then costs what a step does, however many components there are,
// where a zone costs their square.
#pragma once

#include "compiler/explore/accept.h"

namespace devsc::explore {

struct Verdict {
  devs::ExitStatus status = devs::ExitStatus::Undecided;
  std::string text;
};

// The run's path is one of the model's, so what it shows is accepted. What it does not show is rejected only if there
// is no other path. Otherwise this gives nothing, and the search must read the segment again.
std::optional<Verdict> follow_single_path(const Network& network, const AcceptOptions& options);

}  // namespace devsc::explore
