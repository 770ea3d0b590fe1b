#pragma once

#include "runtime/kernel/type_info.h"

namespace devs {

// A hash of what the C library's `log`, `exp`, `cos` and their kin give here. The library picks their code by the CPU,
// and the last bit of a draw goes with it.
Word math_fingerprint();

}  // namespace devs
