// The checks that `verify` can make of any model. No property may have one of their names.
#pragma once

#include <array>

namespace devsc {

enum class Check { Safety, Zeno, Deadlock, Liveness, Settles };
inline constexpr std::array check_names{"safety", "zeno", "deadlock", "liveness", "settles"};

}  // namespace devsc
