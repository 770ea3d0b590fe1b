// The reference simulator: runs the unflattened hierarchy just as docs/semantics.md reads, however slowly.
#pragma once

#include <memory>

#include "compiler/ir/network.h"
#include "runtime/host/engine.h"

namespace devsc {

// The engine keeps the network alive. No parameter of the root may be settable.
std::shared_ptr<const devs::Engine> reference_engine(std::shared_ptr<const Network> network);

// Whether every `accepting` holds in a run of such an engine.
bool is_accepting(devs::Simulation& run);

}  // namespace devsc
