// The one evaluator of typed code: for constants and elaboration, the reference interpreter, accept and verify.
#pragma once

#include <boost/container/small_vector.hpp>

#include "compiler/eval/world.h"

namespace devsc {

class Symbols;

// Locals that are kept outside the evaluator, as those of a process that waits are.
class Locals {
 public:
  virtual ~Locals() = default;
  // The reference need last only until the next call.
  virtual Value& operator[](std::uint32_t local) = 0;
  // Adds the calls that led to their function, the innermost first, for as long as each is of a library function.
  virtual void add_callers(std::vector<Location>& callers) const = 0;
};

class Evaluator {
 public:
  enum class Flow { Next, Break, Continue, Return };

  // `program` is the network's own, or a copy whose code has been changed. The thread needs limits::stack_bytes.
  Evaluator(const Program& program, const Network& network, World& world);

  // Runs a function as `instance`. Throws ModelError; the evaluator can be used again afterwards.
  Value call(FunctionId function, InstanceId instance, std::span<const Value> arguments = {}) {
    return call(program_[function], instance, arguments);
  }
  Value call(const Function& function, InstanceId instance, std::span<const Value> arguments = {});

  // Runs a piece of a function in which nothing waits. `result` gets its value, or that of a Return.
  Flow run_piece(const Node& node, Locals& locals, InstanceId instance, Value& result);
  // A place whose indices do nothing but give their values.
  Value& find_piece(const Node& place, Locals& locals, InstanceId instance);

  // What LoopIndex or SenderIndex gives, with this index, in the couplings of `owner`.
  Int& cursor(InstanceId owner, Op op, std::uint32_t index) { return cursors_[{owner, op, index}]; }

  // As which the present code runs.
  InstanceId instance() const { return instance_; }

  // From now on, times and ints may be symbols, or may not be if this is null.
  void use_symbols(Symbols* symbols) { symbols_ = symbols; }
  Trace trace(Location where, InstanceId instance) const;

  // From now on, fail after this many operations.
  void limit_operations(std::uint64_t count) { operations_left_ = count; }
  std::uint64_t operations_left() const { return operations_left_; }
  bool exhausted() const { return operations_left_ == 0; }
  void spend(std::uint64_t operations, const Node& at) {
    if (__builtin_sub_overflow(operations_left_, operations, &operations_left_)) fail_exhausted(at);
  }
  // What it takes to go through all of a value. Lists share their parts, so this can far exceed the cost of making it.
  void spend_on(const Value& value, const Node& at);

  [[noreturn]] void fail(Location where, InstanceId instance, devs::Fault fault, Word first = 0, Word second = 0) const;

 private:
  using Operands = boost::container::small_vector<Value, 4>;
  struct Site;
  class Activation;

  Value& local(std::uint32_t index) {
    if (outside_ != nullptr) return (*outside_)[index];
    return index == 0 && receiver_ != nullptr ? *receiver_ : stack_[base_ + index];
  }
  Value evaluate(const Node& node);
  Operands evaluate_operands(const Node& node);
  Value evaluate_comparison(const Node& node);
  Value evaluate_between(const Node& node);
  Value evaluate_bag(const Node& node);
  Value evaluate_block(const Node& node);
  Value evaluate_root_argument(const Node& node);
  Value ask_world(const Node& node);
  Word evaluate_word(const Node& node);
  Int evaluate_int(const Node& node) { return static_cast<Int>(evaluate_word(node)); }
  Value evaluate_primitive(const Node& node);
  bool is_limited() const;
  [[noreturn]] void fail_exhausted(const Node& at);
  Flow execute(const Node& node);
  Flow execute_block(const Node& node);
  Flow execute_loop(const Node& node);
  const Node& taken_branch(const Node& node);
  Value invoke(const Node& node);
  Value invoke_c(const Node& node);
  Value run(const Function& function, InstanceId instance, std::size_t base, const Node& at, Value* receiver = nullptr);
  Value apply(const Node& node, const Word* operands);
  const Value& field(InstanceId instance, std::uint32_t index);
  Endpoint port_of(const Node& node, bool output, Int index);
  void end_scope(const Node& block, std::size_t statements_run);
  void emit(const Node& node);
  Value read_time(const Node& node);
  Value apply(const Node& node, std::span<const Value> operands);

  // text.cpp
  Value evaluate_join(const Node& node);
  Value evaluate_str(const Node& node);
  Value evaluate_text(const Node& node);
  void print(const Node& node);
  void warn(const Node& node);
  void assertion(const Node& node);
  [[noreturn]] void execute_fail(const Node& node);

  // components.cpp
  Word child(const Node& node);
  Value ask_about_component(const Node& node);
  Value selected(const Node& node);
  void build(const Node& node);

  // containers.cpp
  Value read_container(const Node& node);
  Value read_map(const Node& node, const Value::Entries& map, const Value& operand);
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
  Symbols* symbols_ = nullptr;
  std::vector<Value> stack_;  // the locals of every active call, and operands that wait
  std::size_t base_ = 0;
  Locals* outside_ = nullptr;  // in place of those on the stack
  Value* receiver_ = nullptr;  // in place of the first local
  const Activation* activation_ = nullptr;
  InstanceId instance_;
  Value result_;
  std::map<std::tuple<InstanceId, Op, std::uint32_t>, Int> cursors_;
  std::uint64_t operations_left_ = UINT64_MAX;
  std::size_t recursion_depth_ = 0;
  const char* stack_top_ = nullptr;
};

}  // namespace devsc
