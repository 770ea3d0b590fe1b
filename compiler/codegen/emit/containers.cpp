// Structs, lists, maps and places.
#include <algorithm>

#include "compiler/codegen/emit/code_emitter.h"
#include "compiler/ir/primitive.h"

namespace devsc {

using V = Emitter::V;

namespace {

// The value of a literal that is made of nothing but literals.
std::optional<Value> literal_value(const Node& node) {
  if (node.op == Op::Literal) return node.value;
  if (node.op != Op::MakeList && node.op != Op::MakeStruct && node.op != Op::MakeMap) return {};
  std::vector<Value> parts;
  for (const Node& operand : node.operands) {
    std::optional<Value> part = literal_value(operand);
    if (!part) return {};
    parts.push_back(std::move(*part));
  }
  if (node.op != Op::MakeMap) return Value::of_items(Value::Items(std::move(parts)));
  Value::Entries entries;
  for (std::size_t at = 0; at < parts.size(); at += 2) entries[parts[at]] = parts[at + 1];
  return Value::of_entries(std::move(entries));
}

}  // namespace

// Each element is stored before the next is made: thousands of values alive at once choke the register allocator.
V CodeEmitter::make_list(const Node& node) {
  const Type type = node.type;
  V address = spill(type, llvm::Constant::getNullValue(unit.type_of(type)));
  kernel_at("reserve", node.where, {address, unit.type_info(type), word(node.operands.size())});
  V list = load(type, address);
  for (std::size_t at = 0; at < node.operands.size(); ++at) {
    V made = own(evaluate(node[at])).value;
    store(type->element, direct_slot(type, list, word(at)), made);
  }
  let_go(last_uses_.after_operands, node);
  return CreateInsertValue(list, getInt32(node.operands.size()), 2);
}

V CodeEmitter::make_container(const Node& node) {
  const Type type = node.type;
  if (const std::optional<Value> known = literal_value(node)) return own({type, constant(type, *known)}).value;
  if (node.op == Op::MakeList) return make_list(node);
  const std::vector<Operand> operands = evaluate_operands(node, 0, node.op != Op::Fill);
  V result = llvm::Constant::getNullValue(unit.type_of(type));
  if (node.op == Op::MakeStruct) {
    for (unsigned field = 0; field < operands.size(); ++field)
      result = CreateInsertValue(result, operands[field].value, field);
    return result;
  }
  V address = spill(type, result);
  if (node.op == Op::Fill) {
    kernel_at("list_fill", node.where,
              {address, unit.type_info(type), spill(type->element, operands[0].value), operands[1].value});
    drop(operands);
    return load(type, address);
  }
  for (std::size_t at = 0; at < operands.size(); at += 2) {
    replace(type->element, find_to_change(type, address, operands[at].value, true, node.where), operands[at + 1].value);
    drop(operands[at]);
  }
  return load(type, address);
}

// The scheduler's lists and the list of frames are indexed in range, are not shared while they are written, and change
// only at their backs. That does not hold for a user's list that lies in a frame.
bool CodeEmitter::is_schedulers(const Node& list) const {
  if (in_scheduler_) return true;
  const Node& root = root_of(list);
  if (root.op != Op::Field || root.index < model().visible_fields()) return false;
  return &root == &list || root.type == program[program.scheduler.at("Scheduler.add")].locals[0].type;
}

V CodeEmitter::check_index(const Node& node, V list, V index) {
  fail_if(CreateICmpUGE(index, length(list)), node.where, devs::Fault::ListIndex, index, length(list));
  return index;
}

CodeEmitter::Operand CodeEmitter::read_container(const Node& node) {
  if (node.op == Op::Sum && node[0].op == Op::Bag && layout().bags[node[0].index].sum)
    return {node.type, bag_sum(node[0].index, node.where)};
  const std::vector<Operand> operands = evaluate_operands(node);
  const Type type = node[0].type;
  V container = operands[0].value;
  Operand result{node.type};
  if (node.op == Op::Length) {
    result.value = length(container);
  } else if (type->kind == Kind::List) {
    result.value = node.op == Op::Contains ? contains(type, container, operands[1].value) : reduce(node, container);
  } else if (node.op == Op::EndKey) {
    result.value = end_key(node, container);
  } else if (node.op == Op::Keys || node.op == Op::Values) {
    V list = stack_space(node.type->size);
    kernel_at("map_list", node.where,
              {spill(type, container), unit.type_info(type), list, unit.type_info(node.type),
               getInt1(node.op == Op::Values)});
    result = {node.type, load(node.type, list), true};
  } else {
    V found = find_in_map(type, container, operands[1].value, false, node.where);
    result.value = node.op == Op::Contains
                       ? CreateIsNotNull(found)
                       : load(node.type, CreateSelect(CreateIsNull(found), spill(node.type, operands[2].value), found));
  }
  result = own(result);
  drop(operands);
  return result;
}

V CodeEmitter::contains(Type type, V list, V wanted) {
  V found = spill(bool_type, getFalse());
  llvm::BasicBlock* after = block();
  repeat(length(list), [&](V index) {
    V equal = compare(Comparison::Equal, type->element, load(type->element, slot(type, list, index)), wanted);
    store(bool_type, found, equal);
    llvm::BasicBlock* onward = block();
    CreateCondBr(equal, after, onward);
    SetInsertPoint(onward);
  });
  CreateBr(after);
  SetInsertPoint(after);
  return load(bool_type, found);
}

V CodeEmitter::reduce(const Node& node, V list) {
  const Type type = node[0].type;
  const auto at = [&](V index) { return load(type->element, slot(type, list, index)); };
  if (node.op == Op::Discrete)
    return kernel_at(drawing("discrete"), node.where,
                     {streams_, CreateExtractValue(list, 0), CreateExtractValue(list, 1), length(list)});
  if (node.op != Op::Sum) fail_if(CreateIsNull(length(list)), node.where, devs::Fault::EmptyList);
  if (node.op == Op::ChooseFrom) {
    return at(kernel_at(drawing(info(Primitive::Choose).name), node.where,
                        {streams_, word(0), CreateSub(length(list), word(1)), word(0)}));
  }
  V result = spill(node.type, node.op == Op::Sum ? llvm::Constant::getNullValue(unit.type_of(node.type)) : at(word(0)));
  repeat(length(list),
         [&](V index) { store(node.type, result, apply(node, node.index, {load(node.type, result), at(index)})); });
  return load(node.type, result);
}

void CodeEmitter::evaluate_indices(const Node& place, std::vector<Operand>& indices) {
  if (!is_path(place)) return;
  evaluate_indices(place[0], indices);
  if (place.op != Op::Member) indices.push_back(own(evaluate(place[1])));
}

// The place's address, with everything on the way to it unshared.
V CodeEmitter::find_place(const Node& place, const Operand*& next_index, bool inserting) {
  if (!is_path(place)) return locate(place).address;
  V whole = find_place(place[0], next_index);
  const Type type = place[0].type;
  if (place.op == Op::Member) return member(type, whole, place.index);
  const Operand& index = *next_index++;
  if (place.op == Op::Lookup) return find_to_change(type, whole, index.value, inserting, place.where);
  if (is_schedulers(place[0])) return direct_slot(type, load(type, whole), index.value);
  check_index(place, load(type, whole), index.value);
  unshare(type, whole, place.where);
  return slot(type, load(type, whole), index.value);
}

V CodeEmitter::change(const Node& node) {
  std::vector<Operand> indices;
  evaluate_indices(node[0], indices);
  const std::vector<Operand> operands = evaluate_operands(node, 1, true);
  const Operand* next_index = indices.data();
  V place = find_place(node[0], next_index, node.op == Op::Assign);
  const Type type = node[0].type;
  const bool is_stack = in_scheduler_ && unit.scheduler.is_stack(node[0]);
  V result = nullptr;
  switch (node.op) {
    case Op::Assign: replace(type, place, operands[0].value); break;
    case Op::Update:
      type == string_type ? append(place, operands[0].value, node.where)
                          : store(type, place, apply(node, node.index, {load(type, place), operands[0].value}));
      drop(operands);
      break;
    case Op::Push:
      is_stack ? push_on_stack(type, place, operands[0].value, node.where)
               : push(type, place, operands[0].value, node.at_back(), node.where);
      break;
    case Op::Pop: result = is_stack ? pop_from_stack(type, place) : pop(type, place, node.at_back(), node.where); break;
    case Op::Insert:
      store(type->element, kernel_at("list_insert", node.where, {place, unit.type_info(type), operands[0].value}),
            operands[1].value);
      break;
    case Op::Remove:
      if (type->kind == Kind::Map) {
        result = remove_from_map(type, place, operands[0].value, node.where);
      } else {
        V removed = stack_space(node.type->size);
        kernel_at("list_remove", node.where, {place, unit.type_info(type), operands[0].value, removed});
        result = load(node.type, removed);
      }
      drop(operands);
      break;
    case Op::Clear: clear(type, place); break;
    case Op::Sort: kernel_at("list_sort", node.where, {place, unit.type_info(type)}); break;
    DEVSC_CASES(DEVSC_VALUE_OPS)
    DEVSC_CASES(DEVSC_COMPOUND_OPS)
    DEVSC_CASES(DEVSC_STATEMENT_OPS)
    DEVSC_CASES(DEVSC_STRUCTURE_OPS)
    DEVSC_CASES(DEVSC_PROCESS_OPS) unexpected(node);
  }
  drop(indices);
  return result;
}

}  // namespace devsc
