// How values and control flow through a network's code, ports and couplings, in whatever order things happen.
#pragma once

#include <unordered_map>

#include "compiler/explore/slice/dependencies.h"
#include "compiler/ir/network.h"

namespace devsc::explore {

// A node whose value comes from outside the state: a clock, a draw or a choice.
struct OutsideValue {
  enum Kind { Now, Clock, Draw, Choice };

  Kind kind;
  const Node* node;
  ModelId model;
  Cell value;
};

struct ModelCells {
  std::vector<InstanceId> instances;
  std::vector<Cells> state, inputs, outputs;
};

// Something that goes wrong only if an operand is infinite or NaN.
struct Hazard {
  Cell effect;
  Cells operand;
};

// Something that can overflow, or fail on an infinity or a NaN.
struct Fallible {
  const Node* node;
  Cell runs;
  std::vector<Cells> operands;
  std::optional<Cell> result = {};
};

struct Flow {
  Dependencies graph;
  std::map<ModelId, ModelCells> models;
  std::vector<FunctionId> functions;
  std::unordered_map<const Node*, Cell> runs;  // every node of those functions that is not a place
  std::vector<OutsideValue> outside_values;
  bool opens_windows = false;

  std::vector<Cell> behaviour;  // lifetimes, messages being sent, conditions, and every error but overflow
  std::map<FunctionId, Cell> property_sides;  // their results
  std::vector<Cell> overflows;
  std::vector<Fallible> fallibles;
  std::vector<Cell> explanations;  // the messages of assertions

  std::vector<Cell> infinities, nans;  // where they may arise, overflow aside
  std::vector<Hazard> nan_from_infinity, fails_on_infinity, fails_on_nan;
};

// Of a Literal, a Constant or a Zero.
Value constant_value(const Program& program, const Node& node);

// Which state variable is the scheduler of a lowered model that has processes.
std::optional<std::uint32_t> scheduler_variable(const Model& model);

// `network` is specialised: no function serves two models.
Flow trace_flow(const Network& network, const Network& original);

}  // namespace devsc::explore
