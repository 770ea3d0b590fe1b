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

V Emitter::offset(V address, Word bytes) {
  V inside = CreateConstInBoundsGEP1_64(getInt8Ty(), address, bytes);
  if (const auto home = homes_.find(address); home != homes_.end()) homes_.emplace(inside, Unit::Home(home->second));
  return inside;
}

// The fields of a struct have homes of their own.
V Emitter::at_home(Type type, V address, Unit::Home home) {
  if (type->kind != Kind::Struct && llvm::isa<llvm::Instruction>(address)) homes_[address] = home;
  return address;
}

V Emitter::member(Type structure, V address, std::uint32_t field) {
  return at_home(structure->fields[field].type, offset(address, structure->fields[field].offset), {structure, field});
}

llvm::MDNode* Emitter::access_tag(V address, const std::string& kind) const {
  const auto home = homes_.find(address);
  return unit.access_tag(kind, home == homes_.end() ? Unit::Home() : home->second);
}

V Emitter::read(llvm::Type* type, V address, const std::string& kind) {
  llvm::LoadInst* access = CreateLoad(type, address);
  access->setMetadata(llvm::LLVMContext::MD_tbaa, access_tag(address, kind));
  return access;
}

void Emitter::write(V value, V address, const std::string& kind) {
  CreateStore(value, address)->setMetadata(llvm::LLVMContext::MD_tbaa, access_tag(address, kind));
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
    value = CreateInsertValue(value, load(type->fields[field].type, member(type, address, field)), field);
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
    store(type->fields[field].type, member(type, address, field), CreateExtractValue(value, field));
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

void Emitter::prefetch(V address) {
  CreateIntrinsic(llvm::Intrinsic::prefetch, {unit.pointer}, {address, getInt32(0), getInt32(3), getInt32(1)});
}

}  // namespace devsc
