// Writes the body of one LLVM function, in terms of the language's values: loads, stores, ownership and lists.
#pragma once

#include "compiler/codegen/emit/unit.h"
#include "runtime/kernel/buffer.h"
#include "runtime/kernel/faults.h"

namespace devsc {

class Emitter : public llvm::IRBuilder<> {
 public:
  using V = llvm::Value*;
  using Type = devsc::Type;
  using Value = devsc::Value;

  // The function's first parameter is the run. Unless `has_self` is false, its second is a component's record.
  Emitter(Unit& target, llvm::Function* function, bool has_self = true);

  V argument(unsigned index) const { return function_->getArg(index); }
  V word(Word value) { return getInt64(value); }
  V site(Location where) { return getInt32(unit.site(where, caller)); }
  V offset(V address, Word bytes);
  V element(V address, V index, Word size) {
    return CreateInBoundsGEP(getInt8Ty(), address, CreateMul(widen(index), word(size), "", true, true));
  }
  V widen(V value) { return CreateZExt(value, getInt64Ty()); }
  V stack_space(Word bytes);

  // Calls a function of the kernel, fitting integer arguments to its parameters.
  V kernel(const std::string& name, std::vector<V> arguments);
  // Likewise for one that starts with DEVS_AT.
  V kernel_at(const std::string& name, Location where, const std::vector<V>& arguments);

  // Control flow. The bodies are emitted at once.
  llvm::BasicBlock* block() { return llvm::BasicBlock::Create(unit.context, "", function_); }
  void when(V condition, const std::function<void()>& then, const std::function<void()>& otherwise = {});
  void rarely(V condition, const std::function<void()>& then);
  void repeat(V count, const std::function<void(V index)>& body);
  // `which` is one of `cases`; with only one, it is not even computed.
  void dispatch(const std::function<V()>& which, const std::vector<Word>& cases,
                const std::function<void(std::size_t)>& body);
  void fail(Location where, devs::Fault fault, V first = nullptr, V second = nullptr);
  void fail_if(V condition, Location where, devs::Fault fault, V first = nullptr, V second = nullptr);

  // Memory. A `kind` names something that is only ever accessed as that.
  V read(llvm::Type* type, V address, const std::string& kind);
  void write(V value, V address, const std::string& kind);
  // Notes that what is at this address is only ever reached as this part of this owner, so that a write to another part
  // leaves it alone. Returns the address.
  V at_home(Type type, V address, Unit::Home home);
  V member(Type structure, V address, std::uint32_t field);
  V load(Type type, V address);
  void store(Type type, V address, V value);
  V spill(Type type, V value);
  void prefetch(V address);
  // Borrowed, if it is managed.
  V constant(Type type, const Value& value);

  void retain(Type type, V value);
  void release(Type type, V value);
  // Stores an owned value over another.
  void replace(Type type, V address, V value);

  // comparisons.cpp
  V compare(Comparison which, Type type, V left, V right);
  V order(Type type, V left, V right);

  // Lists, by value or by address.
  V length(V container) { return widen(CreateExtractValue(container, 2)); }
  V slot(Type list_type, V list, V index);
  // For a list that changes only at its back.
  V direct_slot(Type list_type, V list, V index);
  void unshare(Type list_type, V address, Location where);
  // For one more element. `taken` is the number of slots in use.
  void make_room(Type type, V address, V taken, bool may_be_shared, Location where);
  void push(Type list_type, V address, V owned_element, bool at_back, Location where);
  V pop(Type list_type, V address, bool at_back, Location where);
  // Likewise for a list that changes only at its back, is not shared, and is not popped when it is empty.
  void push_on_stack(Type list_type, V address, V owned_element, Location where);
  V pop_from_stack(Type list_type, V address);
  void clear(Type type, V address);
  V mask(V buffer) { return read(getInt32Ty(), offset(buffer, offsetof(devs::Buffer, mask)), "mask"); }

  Unit& unit;
  const Blueprint& blueprint;
  const Program& program;
  V run;
  V self;
  Unit::Caller caller;  // of the code that is being emitted

 private:
  void reserve(Type list_type, V address, Word more, Location where);
  void prefetch_beyond(Type list_type, V list, V index);
  V plain_constant(Type type, const Value& value);
  void for_each_ref(Type type, V value, const std::function<void(Type, V)>& visit);
  V owners(V buffer) { return read(getInt64Ty(), offset(buffer, offsetof(devs::Buffer, owners)), "owners"); }
  V scalar_comparison(Comparison which, V left, V right);
  V compare_fields(Comparison which, Type type, V left, V right);
  llvm::MDNode* access_tag(V address, const std::string& kind) const;

  llvm::Function* function_;
  std::unordered_map<V, Unit::Home> homes_;
};

}  // namespace devsc
