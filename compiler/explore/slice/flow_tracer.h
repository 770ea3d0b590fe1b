// Builds a Flow. flow.cpp has structure and control, flow_values.cpp has containers and arithmetic.
#pragma once

#include <set>

#include "compiler/explore/slice/flow.h"

namespace devsc::explore {

class FlowTracer {
 public:
  FlowTracer(const Network& network, const Network& original, Flow& flow)
      : network_(network), original_(original), program_(*network.program), flow_(flow), graph_(flow.graph) {}

  void trace_network();

 private:
  struct Frame {
    Cell entered;
    std::vector<Cells> locals;
    Cells result;
  };
  struct Jump {
    Cell runs;
    bool leaves_function;
  };
  // The node being traced: that it runs, and what it gives.
  struct Site {
    const Node& node;
    Cell runs;
    Cells value;
  };
  using Operands = std::vector<Cells>;

  void trace_model();
  std::vector<Cells> ports_at(std::span<const PortRef> ends, bool are_sources) const;
  void trace_coupling(const Coupling& coupling, Cells source, Cells target);
  const Frame& frame_of(FunctionId id);
  void trace_waiting_functions();

  Cells trace(const Node& node);
  void trace_operation(const Site& at);
  void trace_branches(const Site& at);
  void trace_loop(const Site& at);
  void trace_call(const Site& at);
  void trace_field(const Site& at, ModelId model, const std::vector<InstanceId>& instances);
  std::optional<std::vector<InstanceId>> components_named(const Node& node) const;
  Operands trace_operands(const Node& node, std::size_t first = 0);
  void add_outside_value(const Site& at, OutsideValue::Kind kind);
  // The node can fail, or acts on the world, depending on `operands`.
  void require(const Site& at, std::span<const Cells> operands = {});

  // flow_values.cpp
  Cells trace_place(const Node& place, const Site& user, bool inserting = false);
  void trace_change(const Site& at);
  void trace_making(const Site& at);
  void trace_reading(const Site& at);
  void trace_text(const Site& at);
  void trace_extern(const Site& at);
  void trace_primitive(const Site& at, const Operands& operands);
  void trace_division(const Site& at, const Operands& operands);
  void look_up(const Site& at, Cells map, Cells key);
  void fails_if(std::vector<Hazard>& hazards, const Site& at, Cells culprit, std::span<const Cells> operands);
  void fails_if_nan(const Site& at, Cells culprit, std::span<const Cells> operands);
  void note_constant(Cells cells, const Value& value);
  bool is_never_zero(const Node& node) const;

  const Network& network_;
  const Network& original_;
  const Program& program_;
  Flow& flow_;
  Dependencies& graph_;
  std::map<FunctionId, Frame> frames_;
  std::vector<FunctionId> waiting_;

  ModelId model_;
  const Frame* frame_ = nullptr;
  Cell control_ = 0;  // needed when it matters whether the code at this point runs
  std::vector<Jump> jumps_;
  std::map<std::uint32_t, std::vector<InstanceId>> component_locals_;
};

}  // namespace devsc::explore
