// `devsc verify`: explores every path of a network over unbounded time.
#pragma once

#include <array>
#include <set>

#include "compiler/ir/network.h"
#include "runtime/host/exit_status.h"

namespace devsc::explore {

enum class Check { Safety, Zeno, Deadlock, Liveness, Settles };
inline constexpr std::array check_names{"safety", "zeno", "deadlock", "liveness", "settles"};

struct VerifyOptions {
  std::set<Check> checks = {Check::Safety, Check::Zeno, Check::Deadlock, Check::Liveness};
  bool all_ties = false;
  std::optional<std::size_t> max_states = {};
  std::string witness = {};  // the file for the first failure's segment, if any
};

// Writes the verdict to standard output. Throws devs::InputError. The thread needs limits::stack_bytes.
devs::ExitStatus verify(const Network& network, const VerifyOptions& options);

}  // namespace devsc::explore
