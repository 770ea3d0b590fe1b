// Takes a message along the couplings, depth first and in the order written.
// The reference interpreter and the explorer both derive from this.
#pragma once

#include "compiler/eval/evaluator.h"

namespace devsc {

// A `new` or a `delete` that a message has asked for.
struct Change {
  const Coupling* coupling;
  InstanceId owner;
  Int index;
  Value arguments;
};

class Router {
 public:
  virtual ~Router() = default;

 protected:
  Router(const Network& network, Evaluator& evaluator) : wiring_(network), code_(evaluator) {}

  // From an atomic component's output, or a root input. Throws what the evaluator throws.
  void send(const Endpoint& start, const Value& value);
  // At each port on the way, the first and the last too.
  virtual void pass(const Endpoint& port, const Value& value) = 0;
  virtual void ask_for(const Change& change) = 0;

 private:
  // A message at the source of some links.
  struct Passing {
    Endpoint source;
    InstanceId owner;
    const Value& value;
  };

  void route(const Endpoint& port, const Value& value);
  void follow(std::span<const Link> links, const Passing& message);
  void repeat(const Link& loop, const Passing& message);
  void carry(const Link& link, const Passing& message);
  // None if the message is dropped.
  std::optional<Endpoint> address(const Coupling& coupling, const Passing& message, std::span<const Value> arguments);
  InstanceId addressed_child(const Coupling& coupling, InstanceId owner, std::span<const Value> arguments);
  [[noreturn]] void fail(const Coupling& coupling, InstanceId owner, devs::Fault fault, Word first = 0,
                         Word second = 0) const;

  const Network& wiring_;
  Evaluator& code_;
  InstanceId sender_;
};

}  // namespace devsc
