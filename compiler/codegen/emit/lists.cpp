// The operations on lists that are inlined.
#include <llvm/IR/MDBuilder.h>

#include "compiler/codegen/emit/emitter.h"

namespace devsc {

using V = Emitter::V;
using devs::Ref;

V Emitter::slot(Type list_type, V list, V index) {
  V position = CreateAdd(CreateExtractValue(list, 1), CreateTrunc(index, getInt32Ty()));
  return direct_slot(list_type, list, CreateAnd(position, mask(CreateExtractValue(list, 0))));
}

V Emitter::direct_slot(Type list_type, V list, V index) {
  V address = element(offset(CreateExtractValue(list, 0), sizeof(devs::Buffer)), index, list_type->element->size);
  return at_home(list_type->element, address, {list_type, 0});
}

// The list is not empty.
void Emitter::unshare(Type list_type, V address, Location where) {
  rarely(CreateICmpNE(owners(read(unit.pointer, address, "buffer")), word(1)),
         [&] { reserve(list_type, address, 0, where); });
}

// Through a copy, so that the address of a local list does not escape, and it can stay in registers.
void Emitter::reserve(Type list_type, V address, Word more, Location where) {
  V copy = spill(list_type, load(list_type, address));
  kernel_at("reserve", where, {copy, unit.type_info(list_type), word(more)});
  store(list_type, address, load(list_type, copy));
}

// A long queue has left the cache by the time it comes round, and the processor does not foresee a walk that takes
// one element for each event. Small elements share their lines, and miss too seldom for this to pay.
void Emitter::prefetch_beyond(Type list_type, V list, V index) {
  constexpr Word most_bytes = 4 * cache_line;
  const Word size = list_type->element->size;
  if (size < cache_line / 2) return;
  V ahead = slot(list_type, list, CreateAdd(index, getInt32(2)));
  for (Word byte = 0; byte < std::min(size, most_bytes); byte += cache_line) prefetch(offset(ahead, byte));
}

void Emitter::make_room(Type type, V address, V taken, bool may_be_shared, Location where) {
  V buffer = read(unit.pointer, address, "buffer");
  llvm::BasicBlock* inspect = block();
  llvm::BasicBlock* grow = block();
  llvm::BasicBlock* ready = block();
  llvm::MDNode* unlikely = llvm::MDBuilder(unit.context).createUnlikelyBranchWeights();
  CreateCondBr(CreateIsNull(buffer), grow, inspect, unlikely);
  SetInsertPoint(inspect);
  V full = CreateICmpUGT(taken, mask(buffer));
  CreateCondBr(may_be_shared ? CreateOr(full, CreateICmpNE(owners(buffer), word(1))) : full, grow, ready, unlikely);
  SetInsertPoint(grow);
  reserve(type, address, 1, where);
  CreateBr(ready);
  SetInsertPoint(ready);
}

void Emitter::push(Type list_type, V address, V owned_element, bool at_back, Location where) {
  make_room(list_type, address, CreateExtractValue(load(list_type, address), 2), true, where);
  V list = load(list_type, address);
  V count = CreateExtractValue(list, 2);
  V place = slot(list_type, list, at_back ? count : getInt32(-1));
  if (!at_back)
    write(CreateSub(CreateExtractValue(list, 1), getInt32(1)), offset(address, offsetof(Ref, head)), "head");
  write(CreateAdd(count, getInt32(1), "", true), offset(address, offsetof(Ref, length)), "length");
  store(list_type->element, place, owned_element);
  if (at_back) prefetch_beyond(list_type, list, count);
}

V Emitter::pop(Type list_type, V address, bool at_back, Location where) {
  fail_if(CreateIsNull(length(load(list_type, address))), where, devs::Fault::EmptyList);
  // Plain elements stay in the buffer for any other owner to see.
  if (is_managed(list_type->element)) unshare(list_type, address, where);
  V list = load(list_type, address);
  V left = CreateSub(CreateExtractValue(list, 2), getInt32(1), "", true);
  V taken = load(list_type->element, slot(list_type, list, at_back ? left : getInt32(0)));
  if (!at_back) {
    write(CreateAdd(CreateExtractValue(list, 1), getInt32(1)), offset(address, offsetof(Ref, head)), "head");
    prefetch_beyond(list_type, list, getInt32(1));
  }
  write(left, offset(address, offsetof(Ref, length)), "length");
  return taken;
}

void Emitter::push_on_stack(Type list_type, V address, V owned_element, Location where) {
  V count = CreateExtractValue(load(list_type, address), 2);
  make_room(list_type, address, count, false, where);
  write(CreateAdd(count, getInt32(1), "", true), offset(address, offsetof(Ref, length)), "length");
  store(list_type->element, direct_slot(list_type, load(list_type, address), count), owned_element);
}

V Emitter::pop_from_stack(Type list_type, V address) {
  V list = load(list_type, address);
  V left = CreateSub(CreateExtractValue(list, 2), getInt32(1), "", true);
  write(left, offset(address, offsetof(Ref, length)), "length");
  return load(list_type->element, direct_slot(list_type, list, left));
}

void Emitter::clear(Type type, V address) {
  if (type->kind != Kind::List) return replace(type, address, llvm::Constant::getNullValue(unit.type_of(type)));
  if (!is_managed(type->element)) return write(getInt32(0), offset(address, offsetof(Ref, length)), "length");
  kernel("list_clear", {run, address, unit.type_info(type)});
}

}  // namespace devsc
