#include "compiler/codegen/emit/emitter.h"

#include <llvm/IR/MDBuilder.h>

namespace devsc {

using V = Emitter::V;
using devs::Ref;

namespace {

const char* scalar_kind(Type type) { return type->kind == Kind::Enum ? "enum" : type->name; }

bool holds_no_buffer(Type type, const Value& value) {
  if (!is_managed(type)) return true;
  if (type->kind == Kind::String) return value.text().empty();
  if (type->kind == Kind::Map) return value.entries().empty();
  if (type->kind == Kind::List) return value.items().empty();
  for (std::size_t field = 0; field < type->fields.size; ++field) {
    if (!holds_no_buffer(type->fields[field].type, value.items()[field])) return false;
  }
  return true;
}

}  // namespace

Emitter::Emitter(Unit& target, llvm::Function* function, bool has_self)
    : IRBuilder(llvm::BasicBlock::Create(target.context, "", function)),
      unit(target),
      blueprint(target.blueprint),
      program(target.program),
      run(function->getArg(0)),
      self(has_self ? static_cast<V>(function->getArg(1)) : target.null),
      function_(function) {}

V Emitter::stack_space(Word bytes) {
  llvm::IRBuilder<> entry(&function_->getEntryBlock(), function_->getEntryBlock().begin());
  llvm::AllocaInst* space = entry.CreateAlloca(llvm::ArrayType::get(getInt8Ty(), bytes));
  space->setAlignment(llvm::Align(sizeof(Word)));
  return space;
}

V Emitter::kernel(const std::string& name, std::vector<V> arguments) {
  llvm::Function* callee = unit.module.getFunction("devs_" + name);
  if (callee == nullptr || callee->arg_size() != arguments.size())
    throw std::logic_error("the kernel has no such function: " + name);
  for (unsigned at = 0; at < arguments.size(); ++at) {
    if (arguments[at]->getType()->isIntegerTy())
      arguments[at] = CreateZExtOrTrunc(arguments[at], callee->getArg(at)->getType());
  }
  return CreateCall(callee, arguments);
}

V Emitter::kernel_at(const std::string& name, Location where, const std::vector<V>& arguments) {
  std::vector<V> all{run, self, site(where)};
  all.insert(all.end(), arguments.begin(), arguments.end());
  return kernel(name, std::move(all));
}

void Emitter::when(V condition, const std::function<void()>& then, const std::function<void()>& otherwise) {
  llvm::BasicBlock* taken = block();
  llvm::BasicBlock* other = otherwise ? block() : nullptr;
  llvm::BasicBlock* after = block();
  CreateCondBr(condition, taken, otherwise ? other : after);
  SetInsertPoint(taken);
  then();
  CreateBr(after);
  if (otherwise) {
    SetInsertPoint(other);
    otherwise();
    CreateBr(after);
  }
  SetInsertPoint(after);
}

void Emitter::rarely(V condition, const std::function<void()>& then) {
  llvm::BasicBlock* before = GetInsertBlock();
  when(condition, then);
  before->getTerminator()->setMetadata(llvm::LLVMContext::MD_prof,
                                       llvm::MDBuilder(unit.context).createUnlikelyBranchWeights());
}

void Emitter::repeat(V count, const std::function<void(V)>& body) {
  llvm::BasicBlock* before = GetInsertBlock();
  llvm::BasicBlock* head = block();
  llvm::BasicBlock* inside = block();
  llvm::BasicBlock* after = block();
  CreateBr(head);
  SetInsertPoint(head);
  llvm::PHINode* index = CreatePHI(getInt64Ty(), 2);
  index->addIncoming(word(0), before);
  CreateCondBr(CreateICmpULT(index, widen(count)), inside, after);
  SetInsertPoint(inside);
  body(index);
  index->addIncoming(CreateAdd(index, word(1), "", true, true), GetInsertBlock());
  CreateBr(head);
  SetInsertPoint(after);
}

void Emitter::dispatch(const std::function<V()>& which, const std::vector<Word>& cases,
                       const std::function<void(std::size_t)>& body) {
  if (cases.empty()) return;
  if (cases.size() == 1) return body(0);
  llvm::BasicBlock* impossible = block();
  llvm::BasicBlock* after = block();
  llvm::SwitchInst* choice = CreateSwitch(widen(which()), impossible);
  SetInsertPoint(impossible);
  CreateUnreachable();
  for (std::size_t index = 0; index < cases.size(); ++index) {
    SetInsertPoint(block());
    choice->addCase(getInt64(cases[index]), GetInsertBlock());
    body(index);
    CreateBr(after);
  }
  SetInsertPoint(after);
}

void Emitter::fail(Location where, devs::Fault fault, V first, V second) {
  const auto operand = [&](V given) {
    return given == nullptr ? word(0) : given->getType()->isPointerTy() ? CreatePtrToInt(given, getInt64Ty()) : given;
  };
  kernel_at("fail", where, {word(static_cast<Word>(fault)), operand(first), operand(second)});
  CreateUnreachable();
  SetInsertPoint(block());
}

void Emitter::fail_if(V condition, Location where, devs::Fault fault, V first, V second) {
  rarely(condition, [&] { fail(where, fault, first, second); });
}

V Emitter::read(llvm::Type* type, V address, const std::string& kind) {
  llvm::LoadInst* access = CreateLoad(type, address);
  access->setMetadata(llvm::LLVMContext::MD_tbaa, unit.access_tag(kind));
  return access;
}

void Emitter::write(V value, V address, const std::string& kind) {
  CreateStore(value, address)->setMetadata(llvm::LLVMContext::MD_tbaa, unit.access_tag(kind));
}

V Emitter::load(Type type, V address) {
  if (type == bool_type) {
    auto* byte = llvm::cast<llvm::LoadInst>(read(getInt8Ty(), address, "bool"));
    byte->setMetadata(llvm::LLVMContext::MD_range, llvm::MDBuilder(unit.context).createRange({8, 0}, {8, 2}));
    byte->setMetadata(llvm::LLVMContext::MD_noundef, llvm::MDNode::get(unit.context, {}));
    return CreateTrunc(byte, getInt1Ty());
  }
  if (is_scalar(type)) return read(unit.type_of(type), address, scalar_kind(type));
  V value = llvm::PoisonValue::get(unit.type_of(type));
  if (type->kind != Kind::Struct) {
    value = CreateInsertValue(value, read(unit.pointer, address, "buffer"), 0);
    value = CreateInsertValue(value, read(getInt32Ty(), offset(address, offsetof(Ref, head)), "head"), 1);
    return CreateInsertValue(value, read(getInt32Ty(), offset(address, offsetof(Ref, length)), "length"), 2);
  }
  for (unsigned field = 0; field < type->fields.size; ++field) {
    value =
        CreateInsertValue(value, load(type->fields[field].type, offset(address, type->fields[field].offset)), field);
  }
  return value;
}

void Emitter::store(Type type, V address, V value) {
  if (is_scalar(type))
    return write(type == bool_type ? CreateZExt(value, getInt8Ty()) : value, address, scalar_kind(type));
  if (type->kind != Kind::Struct) {
    write(CreateExtractValue(value, 0), address, "buffer");
    write(CreateExtractValue(value, 1), offset(address, offsetof(Ref, head)), "head");
    return write(CreateExtractValue(value, 2), offset(address, offsetof(Ref, length)), "length");
  }
  for (unsigned field = 0; field < type->fields.size; ++field) {
    store(type->fields[field].type, offset(address, type->fields[field].offset), CreateExtractValue(value, field));
  }
}

V Emitter::spill(Type type, V value) {
  if (type == nullptr) return unit.null;
  V address = stack_space(type->size);
  store(type, address, value);
  return address;
}

V Emitter::constant(Type type, const Value& value) {
  if (holds_no_buffer(type, value)) return plain_constant(type, value);
  return load(type, offset(kernel("arena", {run}), unit.pooled(type, value)));
}

V Emitter::plain_constant(Type type, const Value& value) {
  llvm::Type* held = unit.type_of(type);
  if (type == real_type) return llvm::ConstantFP::get(held, value.as_real());
  if (is_scalar(type)) return llvm::ConstantInt::get(held, value.as_word());
  if (type->kind != Kind::Struct) return llvm::Constant::getNullValue(held);
  std::vector<llvm::Constant*> fields;
  for (const devs::FieldInfo& field : type->fields) {
    fields.push_back(llvm::cast<llvm::Constant>(plain_constant(field.type, value.items()[fields.size()])));
  }
  return llvm::ConstantStruct::get(llvm::cast<llvm::StructType>(held), fields);
}

void Emitter::for_each_ref(Type type, V value, const std::function<void(Type, V)>& visit) {
  // A constant holds no buffer.
  if (!is_managed(type) || llvm::isa<llvm::Constant>(value)) return;
  if (type->kind != Kind::Struct)
    return when(CreateIsNotNull(CreateExtractValue(value, 0)), [&] { visit(type, value); });
  for (unsigned field = 0; field < type->fields.size; ++field) {
    if (is_managed(type->fields[field].type))
      for_each_ref(type->fields[field].type, CreateExtractValue(value, field), visit);
  }
}

void Emitter::retain(Type type, V value) {
  for_each_ref(type, value, [&](Type, V ref) {
    V buffer = CreateExtractValue(ref, 0);
    write(CreateAdd(owners(buffer), word(1)), buffer, "owners");
  });
}

void Emitter::release(Type type, V value) {
  for_each_ref(type, value, [&](Type inner, V ref) {
    V buffer = CreateExtractValue(ref, 0);
    V left = CreateSub(owners(buffer), word(1));
    write(left, buffer, "owners");
    when(CreateIsNull(left), [&] {
      kernel("free", {run, buffer, CreateExtractValue(ref, 1), CreateExtractValue(ref, 2), unit.type_info(inner)});
    });
  });
}

void Emitter::replace(Type type, V address, V value) {
  V old = is_managed(type) ? load(type, address) : nullptr;
  store(type, address, value);
  release(type, old);
}

V Emitter::slot(Type list_type, V list, V index) {
  V buffer = CreateExtractValue(list, 0);
  V position = CreateAnd(CreateAdd(CreateExtractValue(list, 1), CreateTrunc(index, getInt32Ty())), mask(buffer));
  return element(offset(buffer, sizeof(devs::Buffer)), position, list_type->element->size);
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

void Emitter::prefetch(V address) {
  CreateIntrinsic(llvm::Intrinsic::prefetch, {unit.pointer}, {address, getInt32(0), getInt32(3), getInt32(1)});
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

void Emitter::push(Type list_type, V address, V owned_element, bool at_back, Location where) {
  V list = load(list_type, address);
  V buffer = CreateExtractValue(list, 0);
  llvm::BasicBlock* inspect = block();
  llvm::BasicBlock* grow = block();
  llvm::BasicBlock* ready = block();
  llvm::MDNode* unlikely = llvm::MDBuilder(unit.context).createUnlikelyBranchWeights();
  CreateCondBr(CreateIsNull(buffer), grow, inspect, unlikely);
  SetInsertPoint(inspect);
  V full = CreateICmpUGT(CreateExtractValue(list, 2), mask(buffer));
  CreateCondBr(CreateOr(full, CreateICmpNE(owners(buffer), word(1))), grow, ready, unlikely);
  SetInsertPoint(grow);
  reserve(list_type, address, 1, where);
  CreateBr(ready);

  SetInsertPoint(ready);
  list = load(list_type, address);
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

void Emitter::clear(Type type, V address) {
  if (type->kind != Kind::List) return replace(type, address, llvm::Constant::getNullValue(unit.type_of(type)));
  if (!is_managed(type->element)) return write(getInt32(0), offset(address, offsetof(Ref, length)), "length");
  kernel("list_clear", {run, address, unit.type_info(type)});
}

}  // namespace devsc
