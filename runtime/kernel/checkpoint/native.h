// What saving a compiled model's run and restoring one share.
#pragma once

#include "runtime/kernel/checkpoint/format.h"
#include "runtime/kernel/hierarchy.h"

namespace devs {

// The map of the root's parameters.
void pack_parameters(const Run* run, Packer& out);

template <class T>
T& part_of(Component component, Word offset) {
  return *reinterpret_cast<T*>(reinterpret_cast<char*>(component.record) + offset);
}

// In place of making the components afresh. If RunSetup::resumed does not fit, the run ends with BadParameter.
void restore(Run* run);

}  // namespace devs
