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

  // One run of a `for` over a dynamic array, as far as one source port takes part in it.
  struct OpenLoop {
    std::uint32_t coupling;
    std::size_t run;
    Link* link;
  };

  std::uint32_t intern_captures(const Coupling& coupling, InstanceId to, std::span<Value> captured);
  void check_open_target(InstanceId owner, const Coupling& coupling);
  void add(InstanceId owner, PortId source, const Link& link, const Coupling& coupling);
  void note_coupled(InstanceId instance);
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
  std::set<std::pair<InstanceId, const Coupling*>> open_checked_;
  std::map<std::uint32_t, std::size_t> latest_runs_;  // by Loop, in the model being wired
  std::size_t runs_ = 0;
  std::map<PortId, std::vector<OpenLoop>> open_loops_;
};

}  // namespace devsc
