// Runs a model's whole code on intervals, and stops at an operation that may fail where the search does not check it.
// estimator.cpp has control, and estimator_values.cpp has places, containers and arithmetic.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <unordered_map>

#include "compiler/explore/intervals/interval.h"
#include "compiler/explore/slice/layout.h"
#include "compiler/explore/slice/slice.h"

namespace devsc::explore {

// The values on one port. None until a message has come.
using Traffic = std::optional<Intervals>;

// Returns whether `into` has changed.
bool join(Intervals& into, const Intervals& other);
bool join(Traffic& into, const Intervals& other);

// A layout, with the intervals of known and unknown values.
class IntervalLayout : public CellLayout {
 public:
  Intervals nothing(Type type) { return Intervals(count(type)); }
  Intervals anything(Type type);
  Intervals of(Type type, const Value& value);
  void include(Intervals& into, Cells cells, const Value& value);
  Intervals part(const Intervals& whole, Cells cells);
  void put(Intervals& whole, Cells cells, const Intervals& value, bool joining);
  // The scalar, string or container to which each cell belongs.
  const std::vector<Type>& types_of(Type type);

 private:
  std::map<Type, std::vector<Type>> types_;
};

// What one function of a model sees around it.
struct Surroundings {
  std::span<const InstanceId> instances;  // that share the model
  std::vector<Intervals> state = {};
  Interval now = Interval::now();
  Interval elapsed = {};
  Interval remaining = {};
  std::span<const Traffic> inputs = {};
  std::span<Traffic> outputs = {};
  Number largest_bag = 0;
  // A state variable of any component whose model was copied from this one.
  std::function<Intervals(ModelId original, std::uint32_t variable)> state_of = {};
};

class Estimator {
 public:
  Estimator(const Slice& slice, IntervalLayout& layout) : slice_(slice), program_(slice.unsliced()), layout_(layout) {}

  // None if the function never returns. Changes the state and the outputs. Throws a Halt, or LimitReached.
  std::optional<Intervals> run(FunctionId function, Surroundings& around, std::vector<Intervals> arguments = {});

 private:
  // At one point of the code: the state, and then the locals of each call under way.
  struct Variables {
    bool reached = false;
    std::vector<Intervals> slots = {};
    std::vector<Type> types = {};

    void join(const Variables& other);
  };
  struct Frame {
    std::size_t first_slot = 0;
    Intervals result = {};
    Variables returned = {};
    Variables broken = {}, continued = {};  // in the innermost loop
  };
  struct Target {
    std::size_t slot;
    Cells cells;
    bool is_shared = false;  // with the other elements of a container, which keep their values
  };

  void spend(std::size_t effort);
  bool may_unroll() const;
  Intervals estimate(const Node& node);
  Intervals estimate_operation(const Node& node);
  std::vector<Intervals> estimate_operands(const Node& node, std::size_t first = 0);
  Intervals estimate_branches(const Node& node);
  void estimate_loop(const Node& node);
  bool leap(Variables& head, const Variables& next, bool by_growth);
  Intervals estimate_call(const Node& node);
  Intervals enter(FunctionId id, std::vector<Intervals>& arguments);
  Intervals enter_blindly(FunctionId id, std::vector<Intervals>& arguments);
  // Goes on where the condition holds, and returns the variables where it does not.
  Variables split(const Node& condition);
  Variables split_comparison(const Node& comparison);
  void narrow(Variables& variables, const Node& node, const Interval& to);

  // estimator_values.cpp
  Intervals estimate_field(const Node& node);
  Intervals estimate_container(const Node& node);
  Intervals estimate_change(const Node& node);
  Interval estimate_arithmetic(const Node& node, std::span<const Interval> operands);
  Interval estimate_sum(const Node& node, const Interval& length, const Interval& element);
  // Evaluates the place's indices. A key that is new to the outermost map is added for `inserter`.
  Target target_of(const Node& place, const Node* inserter = nullptr);
  void refuse_nan(const Node& node, const Intervals& value);
  [[noreturn]] void doubt(const Node& node, std::string_view failure) const;

  const Slice& slice_;
  const Program& program_;
  IntervalLayout& layout_;
  std::unordered_map<const Node*, Intervals> constants_;
  std::size_t effort_ = 0;

  Surroundings* around_ = nullptr;
  std::size_t effort_before_ = 0;
  Variables variables_;
  Frame* frame_ = nullptr;
  std::size_t recursion_depth_ = 0;
  std::set<FunctionId> blind_;  // under way with arguments that stand for those of every deeper call
};

}  // namespace devsc::explore
