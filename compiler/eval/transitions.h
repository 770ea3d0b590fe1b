// The transitions of an atomic model: which of its members run, in what order, and when its lifetime starts again.
// The reference interpreter and the explorer both derive from this. They differ in how they keep state and time.
#pragma once

#include "compiler/eval/evaluator.h"

namespace devsc {

// A value on one of a component's own ports.
struct PortValue {
  std::uint32_t port = 0;
  std::uint32_t index = 0;  // within a port array
  Value value = {};

  bool operator==(const PortValue&) const = default;
};
using Bag = std::vector<PortValue>;

// Each transition throws what the evaluator throws.
class Transitions : protected World {
 public:
  Evaluator& evaluator() { return evaluator_; }

  // The state must have a place for each variable. One with no initialiser keeps what is there.
  void initial(InstanceId instance);
  Bag output(InstanceId instance);
  void internal(InstanceId instance);
  void external(InstanceId instance, const Bag& bag);
  void confluent(InstanceId instance, const Bag& bag);

 protected:
  // `program` is the network's own, or a copy whose code has been changed.
  Transitions(const Program& program, const Network& network)
      : network_(network), evaluator_(program, network, *this) {}

  // The old lifetime is over, and `ta` is about to give the next.
  virtual void end_lifetime(InstanceId instance) = 0;
  // What `ta` gave, which is not negative. It may have called `between` first.
  virtual void begin_lifetime(InstanceId instance, Time lifetime) = 0;
  // In place of both, after a handler that ran `keep`.
  virtual void keep_lifetime(InstanceId /*instance*/) {}

  // The reference interpreter overrides these for a model whose processes are not lowered.
  virtual void run_output(InstanceId instance);
  virtual Time next_lifetime(InstanceId instance);
  void emit(const Endpoint& output, Value value) override;

  const Network& network_;
  Evaluator evaluator_;

 private:
  void call_if_present(FunctionId member, InstanceId instance);
  void external_event(InstanceId instance, FunctionId handler, std::span<const Value> arguments);
  void restart(InstanceId instance);

  Value bag(const Endpoint& input) override;
  void keep() override { kept_ = true; }

  const Bag* arrived_ = nullptr;
  Bag emitted_;
  bool kept_ = false;
};

}  // namespace devsc
