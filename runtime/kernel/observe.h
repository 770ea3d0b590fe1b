// What the outside sees of a run: outputs, traces and invariants.
#pragma once

#include "runtime/kernel/run.h"

namespace devs {

// Offers every component to the tracer, traces the initial states, and checks every invariant.
void review_start(Run* run);

}  // namespace devs
