// The root's parameters, ports and reports, in the form that the runtime's readers and host program take.
#pragma once

#include <array>
#include <set>

#include "compiler/ir/network.h"

namespace devsc {

// Points into the network's program, which must outlive it.
class Signature {
 public:
  explicit Signature(const Network& network, bool with_couplings = false);
  Signature(const Signature&) = delete;
  Signature& operator=(const Signature&) = delete;

  const devs::ModelInfo& info() const { return info_; }

 private:
  void describe_couplings(const Network& network);

  std::set<std::array<std::string, 5>> coupling_names_;
  std::vector<devs::CouplingInfo> couplings_;
  std::deque<std::vector<Word>> values_;
  std::vector<devs::ParameterInfo> parameters_;
  std::vector<devs::PortInfo> inputs_, outputs_;
  std::vector<devs::ReportInfo> reports_;
  std::vector<const char*> files_;
  devs::ModelInfo info_;
};

std::vector<devs::PortInfo> describe_ports(const Network& network, InstanceId instance, const std::vector<Port>& ports);

template <class T>
devs::Span<T> span_of(const std::vector<T>& items) {
  return {items.data(), items.size()};
}

}  // namespace devsc
