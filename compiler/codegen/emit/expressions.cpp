#include <algorithm>

#include "compiler/codegen/emit/code_emitter.h"
#include "compiler/ir/primitive.h"

namespace devsc {

using V = Emitter::V;

CodeEmitter::Operand CodeEmitter::own(Operand operand) {
  if (!std::exchange(operand.owned, true)) retain(operand.type, operand.value);
  return operand;
}

void CodeEmitter::drop(const Operand& operand) {
  if (operand.owned) release(operand.type, operand.value);
}

void CodeEmitter::drop(const std::vector<Operand>& operands) {
  for (const Operand& operand : operands) drop(operand);
}

std::vector<CodeEmitter::Operand> CodeEmitter::evaluate_operands(const Node& node, std::size_t first, bool must_own) {
  must_own = must_own || last_uses_.after_operands.contains(&node);
  std::size_t last_write = 0;
  for (std::size_t at = first; at < node.operands.size(); ++at) last_write = node[at].writes ? at : last_write;
  std::vector<Operand> operands;
  for (std::size_t at = first; at < node.operands.size(); ++at) {
    operands.push_back(must_own || at < last_write ? own(evaluate(node[at])) : evaluate(node[at]));
  }
  let_go(last_uses_.after_operands, node);
  return operands;
}

void CodeEmitter::let_go(const std::multimap<const Node*, Node>& releases, const Node& at) {
  for (auto [each, end] = releases.equal_range(&at); each != end; ++each) {
    const Node& place = each->second;
    std::vector<Operand> indices;
    evaluate_indices(place, indices);
    const Operand* next_index = indices.data();
    replace(place.type, find_place(place, next_index), llvm::Constant::getNullValue(unit.type_of(place.type)));
    drop(indices);
  }
}

CodeEmitter::Operand CodeEmitter::evaluate(const Node& node) {
  const auto borrowed = [&](V value) { return Operand{node.type, value, false}; };
  const auto made = [&](V value) { return Operand{node.type, value, true}; };
  switch (node.op) {
    case Op::Literal: return borrowed(constant(node.type, node.value));
    case Op::Constant: return borrowed(constant(node.type, program.constants[node.index].value));
    case Op::Zero: return borrowed(constant(node.type, program.zero(node.type)));
    case Op::Local:
    case Op::Field:
    case Op::Member:
    case Op::Element:
    case Op::Lookup: return read_path(node);
    case Op::RootArgument: return made(root_argument(node));
    case Op::MakeStruct:
    case Op::MakeList:
    case Op::MakeMap:
    case Op::Fill: return made(make_container(node));
    case Op::Primitive: {
      std::vector<V> operands;
      operands.reserve(node.operands.size());
      for (const Node& operand : node.operands) operands.push_back(plain(operand));
      return made(apply(node, node.index, operands));
    }
    case Op::Compare: return made(comparison(node));
    case Op::Join:
    case Op::Str: return made(string_operation(node));
    case Op::Text: return made(text_operation(node));
    case Op::Coupled: return made(coupled(node));
    case Op::Service: return made(serve(node));
    case Op::Between: {
      V lo = plain(node[0]);
      return made(kernel_at(drawing("between"), node.where, {streams_, lo, plain(node[1])}));
    }
    case Op::Now: return made(kernel("now", {run}));
    case Op::Elapsed:
      return made(CreateSub(kernel("now", {run}), read(getInt64Ty(), part(layout().restarted_at), "restarted")));
    case Op::Remaining: return made(kernel("remaining", {run, self}));
    case Op::Bag:
    case Op::BagLength: {
      V lane = node.operands.empty() ? nullptr : checked_lane(node, model().inputs[node.index], plain(node[0]));
      return borrowed(node.op == Op::Bag ? bag_list(node.index, lane) : bag_length(node.index, lane));
    }
    case Op::Call: return made(call(node));
    case Op::Extern: return made(call_c(node));
    case Op::Self:
    case Op::Child:
    case Op::ChildAt:
    case Op::ChildCount:
    case Op::HasChild:
    case Op::MadeAs:
    case Op::LoopIndex:
    case Op::SenderIndex:
    case Op::FieldOf: return borrowed(component(node));
    case Op::ReportOf: return made(component(node));
    case Op::Block: return made(scope(node));
    case Op::If:
    case Op::Match: return made(branch(node));
    case Op::Length:
    case Op::Contains:
    case Op::Get:
    case Op::EndKey:
    case Op::Keys:
    case Op::Values:
    case Op::Discrete:
    case Op::ChooseFrom:
    case Op::Sum:
    case Op::Extreme: return read_container(node);
    case Op::Assign:
    case Op::Update:
    case Op::Push:
    case Op::Pop:
    case Op::Insert:
    case Op::Remove:
    case Op::Clear:
    case Op::Sort: return made(change(node));
    DEVSC_CASES(DEVSC_STATEMENT_OPS)
    DEVSC_CASES(DEVSC_STRUCTURE_OPS)
    DEVSC_CASES(DEVSC_PROCESS_OPS)
    case Op::Load: break;
  }
  unexpected(node);
}

CodeEmitter::Found CodeEmitter::locate(const Node& node) {
  if (node.op == Op::Local) return {locals_[node.index]};
  if (node.op == Op::Field) {
    const FieldFacts& known = facts().fields[node.index];
    if (known.constant || known.narrow_bytes != 0) return {nullptr, field(id, self, node.index)};
    return {field_address(id, known.stored ? self : scratch_, node.index)};
  }
  if (!is_path(node)) {
    const Operand operand = evaluate(node);
    return {nullptr, operand.value, operand};
  }
  Found whole = locate(node[0]);
  const Type type = node[0].type;
  if (node.op == Op::Member) {
    if (whole.address != nullptr) return {member(type, whole.address, node.index), nullptr, whole.holder};
    return {nullptr, CreateExtractValue(whole.value, node.index), whole.holder};
  }
  V container = whole.address != nullptr ? load(type, whole.address) : whole.value;
  if (node[1].writes && !whole.holder.owned) whole.holder = own({type, container});
  const Operand index = evaluate(node[1]);
  if (node.op == Op::Element && is_schedulers(node[0]))
    return {direct_slot(type, container, index.value), nullptr, whole.holder};
  V address = node.op == Op::Element ? slot(type, container, check_index(node, container, index.value))
                                     : find_in_map(type, container, index.value, true, node.where);
  drop(index);
  return {address, nullptr, whole.holder};
}

CodeEmitter::Operand CodeEmitter::read_path(const Node& node) {
  const Found found = locate(node);
  Operand result{node.type, found.address != nullptr ? load(node.type, found.address) : found.value};
  if (found.holder.owned) result = own(result);
  drop(found.holder);
  return result;
}

V CodeEmitter::apply(const Node& node, std::uint32_t primitive, const std::vector<V>& operands) {
  const PrimitiveInfo& row = info(static_cast<Primitive>(primitive));
  // The scheduler's ints count things in memory, and it checks its one sum of times itself.
  if (in_scheduler_ && (row.id == Primitive::AddInt || row.id == Primitive::AddTime))
    return CreateNSWAdd(operands[0], operands[1]);
  if (in_scheduler_ && row.id == Primitive::SubtractInt) return CreateNSWSub(operands[0], operands[1]);
  if (in_scheduler_ && row.id == Primitive::MultiplyInt) return CreateNSWMul(operands[0], operands[1]);
  std::vector<V> words{streams_, word(0), word(0), word(0)};
  for (std::size_t at = 0; at < operands.size(); ++at) {
    words[at + 1] = operands[at]->getType()->isDoubleTy() ? CreateBitCast(operands[at], getInt64Ty()) : operands[at];
  }
  V result =
      kernel_at(row.source == PrimitiveInfo::Pure ? std::string(row.name) : drawing(row.name), node.where, words);
  // See lognormal() in runtime/kernel/chance.h.
  if (process_form_ && row.spelling == "lognormal" && std::ranges::all_of(operands, llvm::IsaPred<llvm::Constant>))
    llvm::cast<llvm::CallInst>(result)->addFnAttr(llvm::Attribute::AlwaysInline);
  if (row.result() == real_type) return CreateBitCast(result, getDoubleTy());
  return CreateTrunc(result, unit.type_of(is(node.type, Kind::Enum) ? node.type : row.result()));
}

V CodeEmitter::comparison(const Node& node) {
  const std::vector<Operand> sides = evaluate_operands(node);
  V holds = compare(node.comparison(), node[0].type, sides[0].value, sides[1].value);
  drop(sides);
  return holds;
}

V CodeEmitter::call(const Node& node) {
  const Function& callee = program.functions[node.index];
  const bool in_place = callee.has(WritesSelf);
  std::vector<Operand> indices;
  if (in_place) evaluate_indices(node[0], indices);
  const std::uint32_t first = in_place ? 1 : 0;
  std::vector<Operand> operands = evaluate_operands(node, first, callee.has(WritesSelf | WritesState));
  for (std::uint32_t at = 0; at < operands.size(); ++at) {
    if (unit.consumption.consumes(node.callee(), first + at))
      operands[at] = {operands[at].type, own(operands[at]).value, false};
  }
  if (blueprint.plan.outgrows_cache != 0 && unit.scheduler.adds_process(node.callee())) prefetch_for_start(*this);
  std::vector<V> arguments{run, self, streams_, scratch_};
  const Operand* next_index = indices.data();
  if (in_place) arguments.push_back(find_place(node[0], next_index));
  for (const Operand& operand : operands) arguments.push_back(operand.value);
  // A recursive function keeps the call from outside, or the way back would be a loop.
  if (const Unit::Caller noted = unit.noted_caller(node.callee());
      noted.link != devs::SiteHeader::Link::None && !(callee.recursive && code_.recursive)) {
    kernel("note_caller", {run, word(noted.index), site(node.where)});
  }
  V result = CreateCall(compiled(unit, node.callee(), process_form_), arguments);
  drop(operands);
  drop(indices);
  return result;
}

V CodeEmitter::root_argument(const Node& node) {
  V given = kernel("root_argument", {run, word(node.index)});
  V result = stack_space(node.type->size);
  when(
      CreateIsNull(given), [&] { store(node.type, result, owned(node[0])); },
      [&] { kernel("decode", {run, unit.type_info(node.type), given, result}); });
  return load(node.type, result);
}

V CodeEmitter::checked_lane(const Node& node, const Port& port, V lane) {
  V lanes = field(id, self, *port.length_field);
  fail_if(CreateICmpUGE(lane, lanes), node.where, devs::Fault::PortIndex, lane, lanes);
  return lane;
}

// Through a copy, as Emitter::reserve.
void CodeEmitter::append(V address, V text, Location where) {
  V copy = spill(string_type, load(string_type, address));
  kernel_at("append_text", where, {copy, spill(string_type, text)});
  store(string_type, address, load(string_type, copy));
}

V CodeEmitter::string_operation(const Node& node) {
  if (node.op == Op::Str && node[0].type == string_type) return owned(node[0]);
  const std::vector<Operand> operands = evaluate_operands(node);
  V text = stack_space(string_type->size);
  if (node.op == Op::Join) {
    store(string_type, text, own(operands[0]).value);
    append(text, operands[1].value, node.where);
  } else {
    kernel_at("str", node.where, {text, unit.type_info(node[0].type), spill(node[0].type, operands[0].value)});
  }
  drop(operands.back());
  return load(string_type, text);
}

}  // namespace devsc
