// What each operation on a value needs in order to give its result, and in order to fail when it should.
#include <cmath>

#include "compiler/explore/slice/flow_tracer.h"
#include "compiler/ir/primitive.h"

namespace devsc::explore {

void FlowTracer::note_constant(Cells cells, const Value& value) {
  if (cells.type == nullptr) return;
  const auto note = [&](std::vector<Cell>& list) {
    if (list.empty() || list.back() != cells.first) list.push_back(cells.first);
  };
  switch (cells.type->kind) {
    case Kind::Time:
      if (value.as_int() == time_inf) note(flow_.infinities);
      break;
    case Kind::Real:
      if (std::isinf(value.as_real())) note(flow_.infinities);
      if (std::isnan(value.as_real())) note(flow_.nans);
      break;
    case Kind::List:
      for (const Value& element : value.items()) note_constant(graph_.elements(cells), element);
      break;
    case Kind::Map:
      for (const auto& [key, element] : value.entries()) {
        note_constant(graph_.keys(cells), key);
        note_constant(graph_.elements(cells), element);
      }
      break;
    case Kind::Struct:
      for (std::uint32_t field = 0; field < cells.type->fields.size; ++field) {
        note_constant(graph_.member(cells, field), value.items()[field]);
      }
      break;
    default: break;
  }
}

bool FlowTracer::is_never_zero(const Node& node) const {
  const auto nonzero = [&](const Value& value) {
    return node.type == real_type ? value.as_real() != 0 : value.as_int() != 0;
  };
  switch (node.op) {
    case Op::Literal: return nonzero(node.value);
    case Op::Constant: return nonzero(program_.constants[node.index].value);
    case Op::Primitive: return static_cast<Primitive>(node.index) == Primitive::IntToReal && is_never_zero(node[0]);
    case Op::Field:
      return node.index < program_[model_].first_state &&
             std::ranges::all_of(
                 flow_.models.at(model_).instances,
                 [&](InstanceId instance) { return nonzero(network_.field(instance, node.index)); });
    default: return false;
  }
}

void FlowTracer::fails_if(std::vector<Hazard>& hazards, const Site& at, Cells culprit,
                          std::span<const Cells> operands) {
  const Cell failure = graph_.add();
  graph_.need(failure, at.runs);
  for (const Cells operand : operands) graph_.need_all(failure, operand);
  hazards.push_back({failure, culprit});
}

void FlowTracer::look_up(const Site& at, Cells map, Cells key) {
  graph_.need(at.runs, map.first);
  graph_.need_all(at.runs, key);
  fails_if(flow_.fails_on_nan, at, key, {});
}

Cells FlowTracer::trace_place(const Node& place, const Site& user, bool inserting) {
  if (place.op == Op::Local) return frame_->locals[place.index];
  if (place.op == Op::Field) return flow_.models.at(model_).state[place.index - program_[model_].first_state];
  const Cells whole = trace_place(place[0], user);
  if (place.op == Op::Member) return graph_.member(whole, place.index);
  const Cells index = trace(place[1]);
  if (place.op == Op::Lookup && inserting) {
    graph_.need(whole.first, user.runs);
    graph_.copy(graph_.keys(whole), index);
    fails_if(flow_.fails_on_nan, user, index, {&index, 1});
  } else {
    require(user, {&index, 1});
    graph_.need(user.runs, whole.first);
  }
  return graph_.elements(whole);
}

void FlowTracer::trace_change(const Site& at) {
  const Node& node = at.node;
  const Cells place = trace_place(node[0], at, node.op == Op::Assign);
  const Operands operands = trace_operands(node, 1);
  switch (node.op) {
    case Op::Assign:
      graph_.copy(place, operands[0]);
      graph_.all_need(place, at.runs);
      return;
    case Op::Update: {
      const Site update{node, at.runs, graph_.add(place.type)};
      graph_.copy(place, update.value);
      graph_.all_need(update.value, at.runs);
      if (place.type == string_type) return graph_.copy(update.value, operands[0]);
      return trace_primitive(update, {place, operands[0]});
    }
    case Op::Sort: {
      const Cells elements = graph_.elements(place);
      graph_.all_need(elements, at.runs);
      graph_.need_all(at.runs, elements);
      return fails_if(flow_.fails_on_nan, at, elements, {});
    }
    case Op::Insert:
      require(at, {operands.data(), 1});
      graph_.need(at.runs, place.first);
      [[fallthrough]];
    case Op::Push: graph_.copy(graph_.elements(place), operands.back()); break;
    case Op::Pop:
    case Op::Remove:
      require(at, operands);
      graph_.need(at.runs, place.first);
      graph_.copy(at.value, graph_.elements(place));
      break;
    default: break;
  }
  graph_.need(place.first, at.runs);
}

void FlowTracer::trace_container(const Site& at) {
  const Node& node = at.node;
  const Operands operands = trace_operands(node);
  switch (node.op) {
    case Op::Member: return graph_.copy(at.value, graph_.member(operands[0], node.index));
    case Op::MakeStruct:
      for (std::uint32_t field = 0; field < operands.size(); ++field) {
        graph_.copy(graph_.member(at.value, field), operands[field]);
      }
      return;
    case Op::MakeList:
      for (const Cells element : operands) graph_.copy(graph_.elements(at.value), element);
      return;
    case Op::MakeMap:
      for (std::size_t key = 0; key < operands.size(); key += 2) {
        graph_.copy(graph_.keys(at.value), operands[key]);
        graph_.copy(graph_.elements(at.value), operands[key + 1]);
        fails_if(flow_.fails_on_nan, at, operands[key], {&operands[key], 1});
      }
      return;
    case Op::Fill: require(at, {&operands[1], 1}); return graph_.copy(graph_.elements(at.value), operands[0]);
    case Op::Element:
    case Op::Lookup:
      require(at, {&operands[1], 1});
      graph_.copy(at.value, graph_.elements(operands[0]));
      break;
    case Op::Get:
      look_up(at, operands[0], operands[1]);
      graph_.copy(at.value, graph_.elements(operands[0]));
      return graph_.copy(at.value, operands[2]);
    case Op::Contains:
      if (is(operands[0].type, Kind::Map)) return look_up(at, operands[0], operands[1]);
      for (const Cells operand : operands) graph_.need_all(at.runs, operand);
      return;
    case Op::Length: break;
    case Op::EndKey:
      require(at);
      graph_.copy(at.value, graph_.keys(operands[0]));
      break;
    case Op::Keys: graph_.copy(graph_.elements(at.value), graph_.keys(operands[0])); break;
    case Op::Values: graph_.copy(graph_.elements(at.value), graph_.elements(operands[0])); break;
    case Op::Discrete:
      require(at, operands);
      add_source(at, Source::Draw);
      break;
    case Op::ChooseFrom:
      require(at);
      add_source(at, Source::Choice);
      graph_.copy(at.value, graph_.elements(operands[0]));
      break;
    case Op::Extreme: require(at); [[fallthrough]];
    case Op::Sum: trace_primitive(at, {graph_.elements(operands[0]), graph_.elements(operands[0])}); break;
    default: throw std::logic_error("a transition holds an operation that only elaboration or a report may use");
  }
  graph_.need(at.runs, operands[0].first);
}

void FlowTracer::trace_primitive(const Site& at, const Operands& operands) {
  const auto primitive = static_cast<Primitive>(at.node.index);
  const Cell result = at.value.first;
  for (const Cells operand : operands) graph_.need_all(result, operand);
  if (info(primitive).source != PrimitiveInfo::Pure) {
    if (!operands.empty()) require(at, operands);
    add_source(at, info(primitive).source == PrimitiveInfo::Chance ? Source::Draw : Source::Choice);
    return;
  }
  const auto fails_if_any = [&](std::vector<Hazard>& hazards) {
    for (const Cells operand : operands) fails_if(hazards, at, operand, operands);
  };
  const auto nan_if_any_infinite = [&] {
    for (const Cells operand : operands) flow_.nan_from_infinity.push_back({result, operand});
  };
  using enum Primitive;
  switch (primitive) {
    case SubtractTime: fails_if(flow_.fails_on_infinity, at, operands[1], {&operands[1], 1}); [[fallthrough]];
    case AddInt:
    case SubtractInt:
    case NegateInt:
    case MultiplyInt:
    case AbsInt:
    case AbsTime:
    case AddTime: flow_.overflows.push_back(result); break;
    case MultiplyTimeReal:
    case MultiplyRealTime: flow_.infinities.push_back(result); [[fallthrough]];
    case RealToInt:
    case Floor:
    case Ceil:
    case Round: fails_if_any(flow_.fails_on_nan); [[fallthrough]];
    case NegateTime:
    case MultiplyTimeInt:
    case MultiplyIntTime:
    case Ticks:
      fails_if_any(flow_.fails_on_infinity);
      flow_.overflows.push_back(result);
      break;
    case MinReal:
    case MaxReal: fails_if_any(flow_.fails_on_nan); break;
    case ShiftLeft:
    case ShiftRight: require(at, {&operands[1], 1}); break;
    case EnumMember: require(at, operands); break;
    case AddReal:
    case SubtractReal:
    case MultiplyReal:
    case Sin:
    case Cos:
    case Tan: nan_if_any_infinite(); break;
    case Exp: flow_.infinities.push_back(result); break;
    case Log:
    case Pow: flow_.infinities.push_back(result); [[fallthrough]];
    case Sqrt:
    case Asin:
    case Acos: flow_.nans.push_back(result); break;
    case DivideReal:
    case ModuloReal: nan_if_any_infinite(); [[fallthrough]];
    case FloorDivide:
    case ModuloInt:
    case ModuloTime:
    case DivideTimeInt:
    case DivideTimeReal:
    case DivideTimeTime: trace_division(at, operands); break;
    default: break;
  }
}

void FlowTracer::trace_division(const Site& at, const Operands& operands) {
  const auto primitive = static_cast<Primitive>(at.node.index);
  const Cell result = at.value.first;
  const bool may_be_zero = !is_never_zero(at.node[1]);
  // Whatever else makes it run, it must not divide by a blank.
  graph_.need_all(at.runs, operands[1]);
  if (primitive == Primitive::DivideTimeTime) {
    fails_if(flow_.fails_on_infinity, at, operands[1], operands);
  } else if (at.value.type == time_type) {
    for (const Cells operand : operands) fails_if(flow_.fails_on_infinity, at, operand, operands);
    if (primitive == Primitive::DivideTimeReal) {
      fails_if(flow_.fails_on_nan, at, operands[1], operands);
      flow_.infinities.push_back(result);
    }
  }
  if (at.value.type != real_type) flow_.overflows.push_back(result);
  if (!may_be_zero) return;
  if (at.value.type == real_type) {
    flow_.infinities.push_back(result);
    flow_.nans.push_back(result);
  } else {
    require(at, primitive == Primitive::DivideTimeReal ? operands : Operands());
  }
}

}  // namespace devsc::explore
