// `devsc verify`: explores every path of a network over unbounded time.
#pragma once

#include <set>

#include "compiler/ir/checks.h"
#include "compiler/ir/network.h"
#include "runtime/data/output_file.h"
#include "runtime/host/exact_json.h"
#include "runtime/host/exit_status.h"

namespace devsc::explore {

struct VerifyOptions {
  std::vector<std::string> names = {};  // of checks and properties; none for the default
  bool all_ties = false;
  std::optional<std::size_t> max_states = {};
};

struct Verdicts {
  devs::ExitStatus status = devs::ExitStatus::Done;
  std::string text;                // all that there is to say, with paths
  std::vector<std::string> lines;  // just `NAME: VERDICT` for each
  std::size_t states = 0;
  devs::JsonObject checks;
};

// `witness`, if there is one, gets the segment of the first path that fails, or else of the first that reaches a goal.
// Ctrl-C cuts it short if it is gentle. Throws devs::InputError. The thread needs limits::stack_bytes.
Verdicts verify(const Network& network, const VerifyOptions& options, devs::OutputFile* witness = nullptr);

}  // namespace devsc::explore
