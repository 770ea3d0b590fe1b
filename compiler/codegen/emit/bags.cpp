// Bags. One that is only counted or summed is folded as it is delivered, and never stored.
#include "compiler/codegen/emit/records.h"

namespace devsc {

using V = Emitter::V;

void RecordEmitter::make_bags() {
  for (std::size_t port = 0; port < layout().bags.size(); ++port) {
    const BagLayout& bag = layout().bags[port];
    if (!bag.lanes) continue;
    const Port& input = model().inputs[port];
    V empty = spill(bag.lanes_type->element, llvm::Constant::getNullValue(unit.type_of(bag.lanes_type->element)));
    kernel_at("list_fill", input.where,
              {part(bag.lanes), unit.type_info(bag.lanes_type), empty, field(id, self, *input.length_field)});
  }
}

// The list of lanes is never shared, since code sees only its elements.
V RecordEmitter::lane_address(const BagLayout& bag, V lane) {
  return slot(bag.lanes_type, load(bag.lanes_type, part(bag.lanes)), lane);
}

llvm::Type* RecordEmitter::sum_type(std::uint32_t port) {
  const Type type = model().inputs[port].type;
  return type == int_type && layout().bags[port].is_small ? getInt32Ty() : unit.type_of(type);
}

void RecordEmitter::add_to_bag(std::uint32_t port, V lane, V borrowed_value) {
  const BagLayout& bag = layout().bags[port];
  const Port& input = model().inputs[port];
  if (bag.lanes) {
    V count = bag_length(port, lane);
    when(CreateIsNull(count),
         [&] { push(program.types->list_of(int_type), part(bag.used_lanes), widen(lane), true, input.where); });
    if (bag.list_type == nullptr) store(int_type, lane_address(bag, lane), CreateAdd(count, word(1)));
  }
  if (bag.list_type != nullptr) {
    retain(input.type, borrowed_value);
    push(bag.list_type, bag.lanes ? lane_address(bag, lane) : part(bag.list), borrowed_value, true, input.where);
  }
  if (bag.count) {
    V count = CreateAdd(read(getInt32Ty(), part(bag.count), "bag count"), getInt32(1));
    write(count, part(bag.count), "bag count");
    if (!bag.is_small) fail_if(CreateIsNeg(count), input.where, devs::Fault::TooLong);
  }
  if (!bag.sum) return;
  V sum = read(sum_type(port), part(bag.sum), "bag sum");
  if (bag.overflowed) {
    // It is an error only if `sum` is then called.
    V overflow = CreateExtractValue(CreateBinaryIntrinsic(llvm::Intrinsic::sadd_with_overflow, sum, borrowed_value), 1);
    rarely(overflow, [&] { store(bool_type, part(bag.overflowed), getTrue()); });
  }
  write(input.type == real_type ? CreateFAdd(sum, borrowed_value)
                                : CreateAdd(sum, CreateTrunc(borrowed_value, sum->getType())),
        part(bag.sum), "bag sum");
}

V RecordEmitter::bag_list(std::uint32_t port, V lane) {
  const BagLayout& bag = layout().bags[port];
  return load(bag.list_type, bag.lanes ? lane_address(bag, lane) : part(bag.list));
}

V RecordEmitter::bag_length(std::uint32_t port, V lane) {
  const BagLayout& bag = layout().bags[port];
  if (bag.list_type != nullptr) return length(bag_list(port, lane));
  return bag.lanes ? load(int_type, lane_address(bag, lane)) : widen(read(getInt32Ty(), part(bag.count), "bag count"));
}

V RecordEmitter::bag_sum(std::uint32_t port, Location where) {
  const BagLayout& bag = layout().bags[port];
  if (bag.overflowed) fail_if(load(bool_type, part(bag.overflowed)), where, devs::Fault::IntOverflow);
  V sum = read(sum_type(port), part(bag.sum), "bag sum");
  return sum->getType()->isIntegerTy() ? CreateSExt(sum, getInt64Ty()) : sum;
}

void RecordEmitter::empty_bags() {
  for (std::size_t port = 0; port < layout().bags.size(); ++port) {
    const BagLayout& bag = layout().bags[port];
    if (bag.count) write(getInt32(0), part(bag.count), "bag count");
    if (bag.sum) write(llvm::Constant::getNullValue(sum_type(port)), part(bag.sum), "bag sum");
    if (bag.overflowed) store(bool_type, part(bag.overflowed), getFalse());
    if (bag.list) clear(bag.list_type, part(bag.list));
    if (!bag.lanes) continue;
    const Type indices = program.types->list_of(int_type);
    V used = load(indices, part(bag.used_lanes));
    repeat(length(used), [&](V index) {
      clear(bag.lanes_type->element, lane_address(bag, load(int_type, slot(indices, used, index))));
    });
    clear(indices, part(bag.used_lanes));
  }
}

}  // namespace devsc
