// The one evaluator of typed code: for constants and elaboration, the reference interpreter, accept and verify.
#pragma once

#include <span>
#include <stdexcept>

#include "compiler/ir/network.h"
#include "runtime/kernel/faults.h"

namespace devsc {

// The model's code went wrong. what() is the cause alone.
class ModelError : public std::runtime_error {
 public:
  ModelError(const std::string& cause, Location at, InstanceId in) : runtime_error(cause), where(at), instance(in) {}

  // The message of a failed run, just as a compiled model words it.
  std::string describe(const Network& network, Time now) const;

  Location where;
  InstanceId instance;  // none outside any component
};

// What code sees around it. The checker has made sure that code asks only for what its place allows, so a world
// overrides only that; the rest is a compiler bug. Any of these may throw to abandon the evaluation.
class World {
 public:
  virtual ~World() = default;

  // The state variables: field `first_state` of the instance's model, and those after it.
  virtual Value* state(InstanceId instance);
  virtual Time now(const Node& at);
  virtual Time elapsed(InstanceId instance, const Node& at);
  virtual Time remaining(InstanceId instance, const Node& at);
  // The list of what arrived on an input in this step. A signal's holds blank values.
  virtual Value bag(const Endpoint& input);
  virtual void emit(const Endpoint& output, Value value);
  virtual void keep();
  virtual void stop();
  virtual Word chance_bits(InstanceId instance, const Node& at);
  // lo <= hi, both included.
  virtual Int choose(InstanceId instance, Int lo, Int hi, const Node& at);
  // 0 <= lo < hi. What it returns is the result of `ta`.
  virtual Time between(InstanceId instance, Time lo, Time hi, const Node& at);
  // `text` is what follows devs::format_print_prefix.
  virtual void print(InstanceId instance, const std::string& text);
  virtual Value report(InstanceId instance, std::uint32_t report);

  // Only elaboration overrides these.
  virtual const Value& constant(const Program& program, std::uint32_t index, const Node& at);
  virtual const Value& struct_zero(const Program& program, Type type, const Node& at);
  virtual Value load(const Node& at);
  virtual const Value* root_argument(std::uint32_t parameter);
  // Shape, Make, Couple and Select, with their operands evaluated. A Selected is the list of the instances it names.
  virtual void build(InstanceId instance, const Node& statement, std::span<Value> operands);
};

class Evaluator {
 public:
  // `program` is the network's own, or a copy whose code has been changed. The thread needs limits::stack_bytes.
  Evaluator(const Program& program, const Network& network, World& world);

  // Runs a function as `instance`. Throws ModelError; the evaluator can be used again afterwards.
  Value call(FunctionId function, InstanceId instance, std::span<const Value> arguments = {}) {
    return call(program_[function], instance, arguments);
  }
  Value call(const Function& function, InstanceId instance, std::span<const Value> arguments = {});

  // Carries a value over a link. Returns false if the link's `if` drops it.
  bool carry(const Link& link, Value& value);

  // From now on, fail after this many operations.
  void limit_operations(std::uint64_t count) { operations_left_ = count; }
  bool exhausted() const { return operations_left_ == 0; }
  void spend(std::uint64_t operations, const Node& at) {
    if (__builtin_sub_overflow(operations_left_, operations, &operations_left_)) fail_exhausted(at);
  }
  // What it takes to go through all of a value. Lists share their parts, so this can far exceed the cost of making it.
  void spend_on(const Value& value, const Node& at);

  [[noreturn]] void fail(Location where, InstanceId instance, devs::Fault fault, Word first = 0, Word second = 0) const;

 private:
  enum class Flow { Next, Break, Continue, Return };
  struct Site;
  class Activation;

  Value evaluate(const Node& node);
  Value evaluate_rare(const Node& node);
  Word evaluate_word(const Node& node);
  Int evaluate_int(const Node& node) { return static_cast<Int>(evaluate_word(node)); }
  Value evaluate_primitive(const Node& node);
  bool is_limited() const;
  [[noreturn]] void fail_exhausted(const Node& at);
  Flow execute(const Node& node);
  Flow execute_loop(const Node& node);
  const Node& taken_branch(const Node& node);
  Value invoke(const Node& node);
  Value run(const Function& function, InstanceId instance, std::size_t base, const Node& at);
  Value apply(const Node& node, const Word* operands);
  const Value& field(InstanceId instance, std::uint32_t index);
  Endpoint port_of(const Node& node, bool output, Int index);
  void end_scope(const Node& block);
  void print(const Node& node);
  void emit(const Node& node);

  // components.cpp
  Word child(const Node& node);
  Value selected(const Node& node);
  void build(const Node& node);

  // containers.cpp
  Value read_container(const Node& node);
  Value make_container(const Node& node);
  Value reduce(const Node& node);
  Value change(const Node& node);
  Value change_list(const Node& node, Value::Items& list, std::span<Value> operands);
  Value join(const Node& node, const Value& left, const Value& right);
  void push_indices(const Node& place);
  Value& find(const Node& place, std::size_t& next_index, bool inserting = false);
  std::size_t checked_index(const Node& node, const Value& index, std::size_t length);
  void check_key(const Node& node, const Value& key);
  [[noreturn]] void fail_missing_key(const Node& node, const Value& key);
  [[noreturn]] void fail(const Node& node, devs::Fault fault, Word first = 0, Word second = 0) const {
    fail(node.where, instance_, fault, first, second);
  }

  const Program& program_;
  const Network& network_;
  World& world_;
  std::vector<Value> stack_;  // the locals of every active call, and operands that wait
  std::size_t base_ = 0;
  InstanceId instance_;
  Value result_;
  std::uint64_t operations_left_ = UINT64_MAX;
  std::size_t recursion_depth_ = 0;
  const char* stack_top_ = nullptr;
};

}  // namespace devsc
