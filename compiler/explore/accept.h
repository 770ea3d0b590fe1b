// `devsc accept`: decides whether a segment is in L(G, t) or, repeated, in L(G, ∞).
#pragma once

#include "compiler/explore/run_key.h"
#include "compiler/ir/network.h"
#include "runtime/host/engine.h"
#include "runtime/host/exit_status.h"

namespace devsc::explore {

struct AcceptOptions {
  std::vector<std::string> segments;
  std::optional<Time> until = {};
  std::optional<Time> repeat_from = {};
  RunKey run = {};
  std::optional<std::size_t> max_states = {};  // between two rows, and in the search of the rows that repeat
  // These run the same network.
  std::shared_ptr<const devs::Engine> engine = {};
  bool (*is_accepting)(devs::Simulation& run) = nullptr;
};

// Writes the verdict to standard output. Throws devs::InputError. The thread needs limits::stack_bytes.
devs::ExitStatus accept(const Network& network, const AcceptOptions& options);

}  // namespace devsc::explore
