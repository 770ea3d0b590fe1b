// Which run's random numbers are meant.
#pragma once

#include "compiler/ir/types.h"

namespace devsc::explore {

struct RunKey {
  Word seed = 0;
  Word replication = 0;
};

}  // namespace devsc::explore
