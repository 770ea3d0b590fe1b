// What the outside sees of a run: outputs, traces and invariants.
#pragma once

#include "runtime/kernel/hierarchy.h"

namespace devs {

// Offers every component to the tracer, traces the initial states, and checks every invariant.
void review_start(Run* run);

// The transitions of the first `count` components in Run::touched.
void trace_step(Run* run, std::size_t count);
// Of a component and all below it.
void trace_beginning(Run* run, Component top);
void trace_deletion(Run* run, Component top);
// All that can see these components.
void check_invariants(Run* run, Span<Handle> changed);

}  // namespace devs
