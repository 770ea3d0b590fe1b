#include "compiler/explore/slice/flow_tracer.h"
#include "compiler/ir/wire.h"

namespace devsc::explore {

Value constant_value(const Program& program, const Node& node) {
  if (node.op == Op::Literal) return node.value;
  if (node.op == Op::Constant) return program.constants[node.index].value;
  const auto defaults = program.struct_index.find(node.type);
  return defaults != program.struct_index.end() ? program.structs[defaults->second].zero : blank(node.type);
}

std::optional<std::uint32_t> scheduler_variable(const Model& model) {
  const auto found = std::ranges::find(model.fields, "$scheduler", &Field::name);
  if (found == model.fields.end()) return std::nullopt;
  return found - model.fields.begin() - model.first_state;
}

Flow trace_flow(const Network& network, const Network& original) {
  Flow flow;
  FlowTracer(network, original, flow).trace_network();
  return flow;
}

void FlowTracer::trace_network() {
  for (std::size_t id = 0; id < network_.instances.size(); ++id) {
    flow_.models[network_.instances[id].model].instances.emplace_back(id);
  }
  for (auto& [id, cells] : flow_.models) {
    const Model& model = program_[id];
    for (std::size_t field = model.first_state; field < model.fields.size(); ++field) {
      cells.state.push_back(graph_.add(model.fields[field].type));
    }
    for (const Port& port : model.inputs) cells.inputs.push_back(graph_.add(port.type));
    for (const Port& port : model.outputs) cells.outputs.push_back(graph_.add(port.type));
  }
  for (const auto& [id, cells] : flow_.models) {
    model_ = id;
    trace_model();
    trace_waiting_functions();
  }
  for (const Cells input : flow_.models.at(network_[root_instance].model).inputs) {
    graph_.append(input, flow_.infinities);
    if (!is(input.type, Kind::Time)) graph_.append(input, flow_.nans);
  }
}

void FlowTracer::trace_model() {
  const Model& model = program_[model_];
  const ModelCells& cells = flow_.models.at(model_);
  for (std::size_t variable = 0; variable < cells.state.size(); ++variable) {
    const FunctionId initialiser = model.fields[model.first_state + variable].initialiser;
    if (initialiser) graph_.copy(cells.state[variable], frame_of(initialiser).result);
  }
  if (const auto scheduler = scheduler_variable(model)) graph_.append(cells.state[*scheduler], flow_.behaviour);
  for (std::size_t port = 0; port < model.inputs.size(); ++port) {
    const Port& input = model.inputs[port];
    if (!input.handler) continue;
    const Frame& handler = frame_of(input.handler);
    if (input.type != nullptr) graph_.copy(handler.locals[input.length_field ? 1 : 0], cells.inputs[port]);
  }
  for (const auto& members : {model.invariants,
                              model.accepting,
                              {model.init, model.ta, model.output, model.internal, model.external, model.confluent}}) {
    for (const FunctionId member : members) {
      if (member) graph_.append(frame_of(member).result, flow_.behaviour);
    }
  }
  for (const Property& property : model.properties) {
    for (const FunctionId side : {property.trigger, property.goal}) {
      if (side) flow_.property_sides[side] = frame_of(side).result.first;
    }
  }

  for (const Coupling& coupling : model.couplings) {
    if (coupling.action == Coupling::Loop) continue;
    const std::vector<Cells> sources = ports_at({&coupling.source, 1}, true);
    const std::vector<Cells> targets =
        ports_at(coupling.is_open() ? std::span(coupling.receivers) : std::span(&coupling.target, 1), false);
    if (sources.empty() || (targets.empty() && !coupling.is_open())) continue;
    const Cells sent = graph_.add(sources[0].type);
    const Type result = coupling.translation ? program_[coupling.translation].result : nullptr;
    const Cells received = graph_.add(targets.empty() ? result : targets[0].type);
    for (const Cells source : sources) graph_.copy(sent, source);
    for (const Cells target : targets) graph_.copy(target, received);
    trace_coupling(coupling, sent, received);
  }
}

// Those of each copy of a model that one of these ends may stand for.
std::vector<Cells> FlowTracer::ports_at(std::span<const PortRef> ends, bool are_sources) const {
  const ModelCells& own = flow_.models.at(model_);
  std::vector<Cells> found;
  for (const PortRef& end : ends) {
    if (!end.component) return {(are_sources ? own.inputs : own.outputs)[end.port]};
    std::set<ModelId> seen;
    for (const InstanceId owner : own.instances) {
      for (const InstanceId child : network_.named(owner, *end.component).elements) {
        if (original_[child].model != end.model || !seen.insert(network_[child].model).second) continue;
        const ModelCells& theirs = flow_.models.at(network_[child].model);
        found.push_back((are_sources ? theirs.outputs : theirs.inputs)[end.port]);
      }
    }
  }
  return found;
}

void FlowTracer::trace_coupling(const Coupling& coupling, Cells source, Cells target) {
  for (const FunctionId id : coupling.functions()) {
    const Frame& frame = frame_of(id);
    if (id != coupling.translation) graph_.append(frame.result, flow_.behaviour);
    std::uint32_t parameter = 0;
    if (coupling.carried != nullptr) graph_.copy(frame.locals[parameter++], source);
    for (; parameter < program_[id].parameter_count; ++parameter) {
      graph_.append(frame.locals[parameter], flow_.infinities);
      graph_.append(frame.locals[parameter], flow_.nans);
    }
  }
  graph_.copy(target, coupling.translation ? frame_of(coupling.translation).result : source);
}

const FlowTracer::Frame& FlowTracer::frame_of(FunctionId id) {
  const auto [entry, is_new] = frames_.try_emplace(id);
  Frame& frame = entry->second;
  if (!is_new) return frame;
  frame.entered = graph_.add();
  for (const Local& local : program_[id].locals) frame.locals.push_back(graph_.add(local.type));
  frame.result = graph_.add(program_[id].result);
  waiting_.push_back(id);
  flow_.functions.push_back(id);
  return frame;
}

void FlowTracer::trace_waiting_functions() {
  while (!waiting_.empty()) {
    const FunctionId id = waiting_.back();
    waiting_.pop_back();
    frame_ = &frames_.at(id);
    control_ = frame_->entered;
    jumps_.clear();
    component_locals_.clear();
    trace(program_[id].body);
  }
}

Cells FlowTracer::trace(const Node& node) {
  const Site at{node, graph_.add(), graph_.add(node.type)};
  flow_.runs[&node] = at.runs;
  graph_.need(at.runs, control_);
  graph_.all_need(at.value, at.runs);
  const Cell control_before = control_;
  const std::size_t jumps_before = jumps_.size();
  trace_operation(at);
  control_ = control_before;
  if (jumps_.size() > jumps_before) {
    // What follows runs only if none of them is taken.
    control_ = graph_.add();
    graph_.need(control_, control_before);
    for (std::size_t jump = jumps_before; jump < jumps_.size(); ++jump) graph_.need(control_, jumps_[jump].runs);
  }
  return at.value;
}

FlowTracer::Operands FlowTracer::trace_operands(const Node& node, std::size_t first) {
  Operands operands;
  for (; first < node.operands.size(); ++first) operands.push_back(trace(node[first]));
  return operands;
}

void FlowTracer::require(const Site& at, std::span<const Cells> operands) {
  flow_.behaviour.push_back(at.runs);
  for (const Cells operand : operands) graph_.need_all(at.runs, operand);
}

void FlowTracer::add_outside_value(const Site& at, OutsideValue::Kind kind) {
  const Cell value = graph_.add();
  graph_.all_need(at.value, value);
  graph_.need(value, at.runs);
  flow_.outside_values.push_back({kind, &at.node, model_, value});
}

void FlowTracer::trace_operation(const Site& at) {
  const Node& node = at.node;
  const ModelCells& own = flow_.models.at(model_);
  switch (node.op) {
    case Op::Literal:
    case Op::Constant:
    case Op::Zero: note_constant(at.value, constant_value(program_, node)); break;
    case Op::Local: graph_.copy(at.value, frame_->locals[node.index]); break;
    case Op::Field: trace_field(at, model_, own.instances); break;
    case Op::FieldOf: {
      graph_.need_all(at.runs, trace(node[0]));
      std::map<ModelId, std::vector<InstanceId>> by_model;
      if (const auto named = components_named(node[0])) {
        for (const InstanceId instance : *named) {
          if (original_[instance].model == node.model) by_model[network_[instance].model].push_back(instance);
        }
      } else {
        for (const auto& [id, cells] : flow_.models) {
          if (original_[cells.instances[0]].model == node.model) by_model[id] = cells.instances;
        }
      }
      for (const auto& [id, instances] : by_model) trace_field(at, id, instances);
      break;
    }
    case Op::Self:
    case Op::Coupled:
    case Op::ChildAt:
    case Op::ChildCount:
    case Op::HasChild:
    case Op::MadeAs:
    case Op::LoopIndex:
    case Op::SenderIndex:
    case Op::Compare:
    case Op::Join:
    case Op::Str:
      for (const Cells operand : trace_operands(node)) graph_.need_all(at.runs, operand);
      break;
    case Op::Between: flow_.opens_windows = true; [[fallthrough]];
    case Op::Child:
    case Op::Service:
    case Op::Keep:
    case Op::Stop: require(at, trace_operands(node)); break;
    case Op::Now: add_outside_value(at, OutsideValue::Now); break;
    case Op::Remaining: graph_.append(at.value, flow_.infinities); [[fallthrough]];
    case Op::Elapsed: add_outside_value(at, OutsideValue::Clock); break;
    case Op::Bag: graph_.copy(graph_.elements(at.value), own.inputs[node.index]); [[fallthrough]];
    case Op::BagLength:
      if (!node.operands.empty()) require(at, trace_operands(node));
      break;
    case Op::Emit: {
      Operands operands = trace_operands(node);
      if (own.outputs[node.index].type != nullptr) {
        graph_.copy(own.outputs[node.index], operands.back());
        operands.pop_back();
      }
      require(at, operands);
      break;
    }
    case Op::Assert: {
      const Operands operands = trace_operands(node);
      require(at, {operands.data(), 1});
      if (operands.size() > 1) graph_.append(operands[1], flow_.explanations);
      break;
    }
    case Op::Fail:
      require(at);
      graph_.append(trace(node[0]), flow_.explanations);
      break;
    case Op::Text: trace_text(at); break;
    case Op::Extern: trace_extern(at); break;
    case Op::Print:
    case Op::Warn:
    case Op::Restart: trace_operands(node); break;
    case Op::Block:
      if (const Operands operands = trace_operands(node); node.type != nullptr) graph_.copy(at.value, operands.back());
      break;
    case Op::Declare:
      graph_.copy(frame_->locals[node.index], trace(node[0]));
      graph_.all_need(frame_->locals[node.index], at.runs);
      if (auto named = components_named(node[0])) component_locals_[node.index] = std::move(*named);
      break;
    case Op::Return:
      for (const Cells operand : trace_operands(node)) graph_.copy(frame_->result, operand);
      graph_.all_need(frame_->result, at.runs);
      [[fallthrough]];
    case Op::Break:
    case Op::Continue: jumps_.push_back({at.runs, node.op == Op::Return}); break;
    case Op::If:
    case Op::Match: trace_branches(at); break;
    case Op::While:
    case Op::ForRange:
    case Op::ForEach: trace_loop(at); break;
    case Op::Call: trace_call(at); break;
    case Op::Primitive: trace_primitive(at, trace_operands(node)); break;
    DEVSC_CASES(DEVSC_CHANGE_OPS) trace_change(at); break;
    case Op::Member:
    case Op::Element:
    case Op::Lookup:
    case Op::Length:
    case Op::Contains:
    case Op::Get:
    case Op::EndKey:
    case Op::Keys:
    case Op::Values:
    case Op::Discrete:
    case Op::ChooseFrom:
    case Op::Sum:
    case Op::Extreme: trace_reading(at); break;
    case Op::MakeStruct:
    case Op::MakeList:
    case Op::MakeMap:
    case Op::Fill: trace_making(at); break;
    case Op::Load:
    case Op::RootArgument:
    case Op::ReportOf:
    DEVSC_CASES(DEVSC_STRUCTURE_OPS)
    DEVSC_CASES(DEVSC_PROCESS_OPS) unexpected(node);
  }
}

void FlowTracer::trace_field(const Site& at, ModelId model, const std::vector<InstanceId>& instances) {
  const std::uint32_t first_state = program_[model].first_state;
  if (at.node.index >= first_state) {
    graph_.copy(at.value, flow_.models.at(model).state[at.node.index - first_state]);
    return;
  }
  for (const InstanceId instance : instances) note_constant(at.value, network_.field(instance, at.node.index));
}

// Every component that the node may stand for, if that is plain to see.
std::optional<std::vector<InstanceId>> FlowTracer::components_named(const Node& node) const {
  if (node.op == Op::Self) return flow_.models.at(model_).instances;
  if (node.op == Op::Local && component_locals_.contains(node.index)) return component_locals_.at(node.index);
  if (node.op != Op::Child && node.op != Op::ChildAt) return std::nullopt;
  const auto parents = components_named(node[0]);
  if (!parents) return std::nullopt;
  std::vector<InstanceId> children;
  for (const InstanceId parent : *parents) {
    if (original_[parent].model != node.model) continue;
    const std::span<const InstanceId> elements = network_.named(parent, node.index).elements;
    children.insert(children.end(), elements.begin(), elements.end());
  }
  return children;
}

void FlowTracer::trace_branches(const Site& at) {
  Cell reached = at.runs;
  for (std::size_t arm = 0; arm < at.node.operands.size(); ++arm) {
    control_ = reached;
    if (arm + 1 < at.node.operands.size()) {
      const Cells condition = trace(at.node[arm++]);
      control_ = graph_.add();
      graph_.need(control_, std::exchange(reached, control_));
      graph_.need_all(control_, condition);
    }
    graph_.copy(at.value, trace(at.node[arm]));
  }
}

void FlowTracer::trace_loop(const Site& at) {
  const Node& node = at.node;
  const Cell turns = graph_.add();
  graph_.need(turns, at.runs);
  if (node.op == Op::While) {
    // It might not end, and then nothing after it happens.
    flow_.behaviour.push_back(turns);
    control_ = turns;
    graph_.need_all(turns, trace(node[0]));
  } else {
    const Cells first = trace(node[0]);
    graph_.need(turns, first.first);
    if (node.op == Op::ForRange) graph_.need_all(turns, trace(node[1]));
    if (node.op == Op::ForEach) graph_.copy(frame_->locals[node.index], graph_.elements(first));
    graph_.all_need(frame_->locals[node.index], turns);
  }
  control_ = turns;
  const auto jumps_before = static_cast<std::ptrdiff_t>(jumps_.size());
  trace(node.operands.back());
  for (auto jump = jumps_.begin() + jumps_before; jump != jumps_.end(); ++jump) graph_.need(turns, jump->runs);
  const auto ends_here = [](const Jump& jump) { return !jump.leaves_function; };
  jumps_.erase(std::remove_if(jumps_.begin() + jumps_before, jumps_.end(), ends_here), jumps_.end());
}

void FlowTracer::trace_call(const Site& at) {
  const Node& node = at.node;
  const Frame& callee = frame_of(node.callee());
  graph_.need(callee.entered, at.runs);
  if (program_[node.callee()].recursive) require(at);
  for (std::size_t argument = 0; argument < node.operands.size(); ++argument) {
    if (argument == 0 && program_.changes_place(node)) {
      const Cells place = trace_place(node[0], at);
      graph_.copy(callee.locals[0], place);
      graph_.copy(place, callee.locals[0]);
    } else {
      graph_.copy(callee.locals[argument], trace(node[argument]));
    }
  }
  graph_.copy(at.value, callee.result);
}

}  // namespace devsc::explore
