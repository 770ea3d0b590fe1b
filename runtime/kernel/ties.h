// The order of components in a network with dynamic arrays, where handles no longer give it.
#pragma once

#include "runtime/kernel/elements.h"

namespace devs {

enum class Order { Ties, Declaration };

void sort_components(Run* run, Handle* handles, std::size_t count, Order order);

// Of Flux::ties or Flux::window_ties, which must not be empty.
Handle first_tied(const Bytes& ties);

}  // namespace devs
