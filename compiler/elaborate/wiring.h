// Collects the unrolled couplings, checks them, and sorts them by source.
#pragma once

#include <unordered_map>

#include "compiler/ir/network.h"
#include "compiler/support/diagnostics.h"

namespace devsc {

class Wiring {
 public:
  Wiring(Network& network, Diagnostics& diagnostics);

  void couple(InstanceId owner, const Node& statement, std::span<Value> operands);
  void finish();

 private:
  struct Written {
    PortId source;
    Link link;
  };

  PortId port(InstanceId instance, bool output, std::uint32_t declared, Word index, const Node& at) const;
  void refuse_duplicates(InstanceId instance, PortId source);
  void warn_of_uncoupled();
  std::string name(const Endpoint& endpoint) const;

  Network& network_;
  Diagnostics& diagnostics_;
  std::deque<Written> written_;
  std::vector<bool> coupled_;  // by instance
  std::unordered_map<Value, std::uint32_t, ValueHash> known_captures_;
  std::vector<const Link*> scratch_;
};

}  // namespace devsc
