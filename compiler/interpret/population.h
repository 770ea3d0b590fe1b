// The components that exist at present. Those of dynamic arrays are added to a copy of the network as they are made.
#pragma once

#include "compiler/eval/router.h"

namespace devsc {

class Population {
 public:
  explicit Population(const Network& compiled);

  const Network& network() const { return copy_ ? *copy_ : compiled_; }

  // In declaration order.
  std::vector<InstanceId> children(InstanceId parent) const;
  std::vector<InstanceId> from(InstanceId top) const;

  // Of its owner's dynamic array, or else the next child of that declaration. It has its arguments, but no other field.
  InstanceId add(InstanceId parent, std::uint32_t declaration, std::span<const Value> arguments,
                 std::optional<Int> index);
  void set_field(InstanceId instance, std::uint32_t field, Value value);
  // With all below it. Their numbers may be used again.
  void remove(InstanceId element);
  bool exists(InstanceId instance) const { return !removed_.contains(instance); }

 private:
  InstanceId copy_of(InstanceId pattern);
  void empty_dynamic_arrays(InstanceId instance);

  const Network& compiled_;
  std::optional<Network> copy_;
  std::set<InstanceId> removed_;
  std::map<InstanceId, std::vector<InstanceId>> spare_;  // by pattern
};

}  // namespace devsc
