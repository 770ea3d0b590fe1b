#include "compiler/explore/verify/finding.h"

#include "compiler/explore/wording.h"

namespace devsc::explore {

HaltPtr unconfirmed(const Network& network, bool is_real) {
  if (is_real) return needs_part_of_a_tick(network, "there is such a path, but");
  return std::make_shared<Halt>(
      Halt{Halt::Undecided,
           "the search finds a path that it can neither give times nor rule out; this can happen when instants are "
           "compared long after they have passed, or when the times of a loop never repeat",
           network.model_of(root_instance).where});
}

}  // namespace devsc::explore
