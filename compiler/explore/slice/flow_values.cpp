// What each operation on a value needs in order to give its result, and in order to fail when it should.
#include <cmath>

#include "compiler/explore/budget.h"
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
        note_constant(CellLayout::keys(cells), key);
        note_constant(graph_.elements(cells), element);
      }
      break;
    case Kind::Struct:
      for (std::uint32_t field = 0; field < cells.type->fields.size; ++field) {
        note_constant(graph_.member(cells, field), value.items()[field]);
      }
      break;
    case Kind::Bool:
    case Kind::Int:
    case Kind::Enum:
    case Kind::String: break;
  }
}

bool FlowTracer::is_never_zero(const Node& node) const {
  const auto nonzero = [&](const Value& value) {
    return node.type == real_type ? value.as_real() != 0 : value.as_int() != 0;
  };
  if (node.op == Op::Literal || node.op == Op::Constant) return nonzero(constant_value(program_, node));
  if (node.op == Op::Primitive) return node.primitive() == Primitive::IntToReal && is_never_zero(node[0]);
  const auto nonzero_in = [&](InstanceId instance) { return nonzero(network_.field(instance, node.index)); };
  return node.op == Op::Field && node.index < program_[model_].first_state &&
         std::ranges::all_of(flow_.models.at(model_).instances, nonzero_in);
}

void FlowTracer::fails_if(std::vector<Hazard>& hazards, const Site& at, Cells culprit,
                          std::span<const Cells> operands) {
  const Cell failure = graph_.add();
  graph_.need(failure, at.runs);
  for (const Cells operand : operands) graph_.need_all(failure, operand);
  hazards.push_back({failure, culprit});
}

// For a key, or for what is sorted.
void FlowTracer::fails_if_nan(const Site& at, Cells culprit, std::span<const Cells> operands) {
  fails_if(flow_.fails_on_nan, at, culprit, operands);
  flow_.fallibles.push_back({&at.node, at.runs, {culprit}});
}

void FlowTracer::look_up(const Site& at, Cells map, Cells key) {
  graph_.need(at.runs, map.first);
  graph_.need_all(at.runs, key);
  fails_if_nan(at, key, {});
}

Cells FlowTracer::trace_place(const Node& place, const Site& user, bool inserting) {
  if (place.op == Op::Local) return frame_->locals[place.index];
  if (place.op == Op::Field) return flow_.models.at(model_).state[place.index - program_[model_].first_state];
  const Cells whole = trace_place(place[0], user);
  if (place.op == Op::Member) return graph_.member(whole, place.index);
  const Cells index = trace(place[1]);
  if (place.op == Op::Lookup && inserting) {
    graph_.need(whole.first, user.runs);
    graph_.copy(CellLayout::keys(whole), index);
    fails_if_nan(user, index, {&index, 1});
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
  const Op op = node.op;
  if (op == Op::Assign) {
    graph_.copy(place, operands[0]);
    return graph_.all_need(place, at.runs);
  }
  if (op == Op::Update) {
    const Site update{node, at.runs, graph_.add(place.type)};
    graph_.copy(place, update.value);
    graph_.all_need(update.value, at.runs);
    if (place.type == string_type) return graph_.copy(update.value, operands[0]);
    return trace_primitive(update, {place, operands[0]});
  }
  const Cells elements = graph_.elements(place);
  if (op == Op::Sort) {
    graph_.all_need(elements, at.runs);
    graph_.need_all(at.runs, elements);
    return fails_if_nan(at, elements, {});
  }
  graph_.need(place.first, at.runs);
  if (has_trait(op, trait::MayFail)) {
    require(at, std::span(operands).first(op == Op::Pop ? 0 : 1));
    graph_.need(at.runs, place.first);
  }
  if (op == Op::Push || op == Op::Insert) return graph_.copy(elements, operands.back());
  if (op == Op::Pop || op == Op::Remove) return graph_.copy(at.value, elements);
  if (op != Op::Clear) unexpected(node);
}

void FlowTracer::trace_making(const Site& at) {
  const Op op = at.node.op;
  const Operands operands = trace_operands(at.node);
  for (std::uint32_t position = 0; position < operands.size(); ++position) {
    const Cells& operand = operands[position];
    if (op == Op::MakeStruct) {
      graph_.copy(graph_.member(at.value, position), operand);
    } else if (op == Op::MakeMap && position % 2 == 0) {
      graph_.copy(CellLayout::keys(at.value), operand);
      fails_if_nan(at, operand, {&operand, 1});
    } else if (op == Op::Fill && position == 1) {
      require(at, {&operand, 1});
    } else {
      graph_.copy(graph_.elements(at.value), operand);
    }
  }
}

void FlowTracer::trace_reading(const Site& at) {
  const Op op = at.node.op;
  const Operands operands = trace_operands(at.node);
  const Cells whole = operands[0];
  if (op == Op::Member) return graph_.copy(at.value, graph_.member(whole, at.node.index));
  graph_.need(at.runs, whole.first);
  if (op == Op::Length) return;

  const Cells elements = graph_.elements(whole);
  if (op == Op::Keys) return graph_.copy(graph_.elements(at.value), CellLayout::keys(whole));
  if (op == Op::Values) return graph_.copy(graph_.elements(at.value), elements);
  if (op == Op::Sum) return trace_primitive(at, {elements, elements});
  if (op == Op::Contains && is(whole.type, Kind::Map)) return look_up(at, whole, operands[1]);
  if (op == Op::Contains) {
    for (const Cells operand : operands) graph_.need_all(at.runs, operand);
    return;
  }
  if (op == Op::Get) {
    look_up(at, whole, operands[1]);
    graph_.copy(at.value, elements);
    return graph_.copy(at.value, operands[2]);
  }

  // The rest fail if the element is not there, and `discrete` on bad weights too.
  require(at, std::span(operands).subspan(op == Op::Discrete ? 0 : 1));
  if (op == Op::Extreme) return trace_primitive(at, {elements, elements});
  if (op == Op::EndKey) return graph_.copy(at.value, CellLayout::keys(whole));
  if (op == Op::Discrete) return add_outside_value(at, OutsideValue::Draw);
  if (op == Op::ChooseFrom) add_outside_value(at, OutsideValue::Choice);
  graph_.copy(at.value, elements);
}

void FlowTracer::trace_extern(const Site& at) {
  const Extern& function = program_.externs[at.node.index];
  if (function.is_impure) {
    throw LimitReached(program_.sources->position(function.where) + ": the model calls `" + function.name +
                       "`, which is `impure`, so what it does depends on more than its state");
  }
  for (const Cells operand : trace_operands(at.node)) graph_.need_all(at.runs, operand);
  graph_.append(at.value, flow_.infinities);
  graph_.append(at.value, flow_.nans);
}

void FlowTracer::trace_text(const Site& at) {
  const Operands operands = trace_operands(at.node);
  switch (at.node.text_operation()) {
    case TextOperation::Byte:
    case TextOperation::Cut:
    case TextOperation::Find: return require(at, operands);
    case TextOperation::Parse:
      graph_.need_all(at.runs, operands[0]);
      graph_.append(at.value, flow_.infinities);
      return graph_.append(at.value, flow_.nans);
  }
}

void FlowTracer::trace_primitive(const Site& at, const Operands& operands) {
  const auto primitive = at.node.primitive();
  const Cell result = at.value.first;
  for (const Cells operand : operands) graph_.need_all(result, operand);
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
    case ShiftRight: return require(at, {&operands[1], 1});
    case EnumMember: return require(at, operands);
    case AddReal:
    case SubtractReal:
    case MultiplyReal:
    case Sin:
    case Cos:
    case Tan: return nan_if_any_infinite();
    case Exp: return flow_.infinities.push_back(result);
    case Log:
    case Pow: flow_.infinities.push_back(result); [[fallthrough]];
    case Sqrt:
    case Asin:
    case Acos: return flow_.nans.push_back(result);
    case DivideReal:
    case ModuloReal: nan_if_any_infinite(); return trace_division(at, operands);
    case FloorDivide:
    case ModuloInt:
    case ModuloTime:
    case DivideTimeInt:
    case DivideTimeReal:
    case DivideTimeTime: trace_division(at, operands); break;
    case UniformTime:
    case ExponentialTime:
    case NormalTime:
    case LognormalTime:
    case TriangularTime:
    case GammaTime:
    case WeibullTime:
      // The search draws just once, so no slice covers the step from a draw to a time.
      flow_.fallibles.push_back({&at.node, graph_.add(), {}, result});
      [[fallthrough]];
    case Uniform:
    case Exponential:
    case Normal:
    case Lognormal:
    case Triangular:
    case Gamma:
    case Weibull:
    case UniformInt:
    case Bernoulli:
    case Poisson: require(at, operands); [[fallthrough]];
    case Random: return add_outside_value(at, OutsideValue::Draw);
    case Choose: require(at, operands); return add_outside_value(at, OutsideValue::Choice);
    case NegateReal:
    case BitAnd:
    case BitOr:
    case BitXor:
    case WrappingAdd:
    case WrappingMultiply:
    case BitNot:
    case Not:
    case AbsReal:
    case MinInt:
    case MinTime:
    case MaxInt:
    case MaxTime:
    case IntToReal:
    case SameReal:
    case SameInt:
    case FloorInt:
    case CeilInt:
    case RoundInt:
    case Atan:
    case Atan2:
    case Tanh: return;
  }
  flow_.fallibles.push_back({&at.node, at.runs, operands, result});
}

void FlowTracer::trace_division(const Site& at, const Operands& operands) {
  const auto primitive = at.node.primitive();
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
