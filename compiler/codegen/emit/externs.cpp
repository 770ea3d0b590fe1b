// Calls of C, by the System V convention of x86-64.
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/TargetParser/Host.h>

#include "compiler/codegen/codegen.h"
#include "compiler/codegen/emit/code_emitter.h"

namespace devsc {

using V = Emitter::V;

namespace {

bool is_view(Type type) { return !is_scalar(type) && !is(type, Kind::Struct); }

struct Convention {
  Convention(const Extern& function, llvm::LLVMContext& context) {
    llvm::Type* pointer = llvm::PointerType::getUnqual(context);
    const auto scalar = [&](Type of) -> llvm::Type* {
      if (of == nullptr) return llvm::Type::getVoidTy(context);
      return of == real_type ? llvm::Type::getDoubleTy(context) : llvm::Type::getIntNTy(context, 8 * of->size);
    };
    view = llvm::StructType::get(pointer, scalar(int_type));
    std::vector<llvm::Type*> parameters;
    int free_registers = 6;
    for (const auto& [name, each] : function.parameters) {
      // A view takes two registers, or else goes on the stack whole.
      is_split.push_back(is_view(each) && free_registers >= 2);
      parameters.push_back(is_scalar(each) ? scalar(each) : pointer);
      if (is_split.back()) parameters.push_back(scalar(int_type));
      free_registers -= is_split.back() ? 2 : is_view(each) || each == real_type ? 0 : 1;
    }
    type = llvm::FunctionType::get(scalar(function.result), parameters, false);
  }

  llvm::StructType* view;
  llvm::FunctionType* type;
  std::vector<bool> is_split;
};

}  // namespace

V CodeEmitter::call_c(const Node& node) {
  const Extern& function = program.externs[node.index];
  const Convention convention(function, unit.context);
  const std::vector<Operand> operands = evaluate_operands(node);
  std::vector<V> arguments, views;
  std::vector<std::pair<unsigned, llvm::Attribute>> attributes;
  for (std::size_t at = 0; at < operands.size(); ++at) {
    const Type type = operands[at].type;
    V value = operands[at].value;
    if (type == bool_type) {
      value = CreateZExt(value, getInt8Ty());
      attributes.emplace_back(arguments.size(), llvm::Attribute::get(unit.context, llvm::Attribute::ZExt));
    }
    if (!is_scalar(type)) value = spill(type, value);
    if (is_managed(type)) value = views.emplace_back(kernel("make_view", {run, unit.type_info(type), value}));
    if (convention.is_split[at]) {
      arguments.push_back(CreateLoad(unit.pointer, value));
      value = CreateLoad(getInt64Ty(), offset(value, sizeof(Word)));
    } else if (is_view(type)) {
      attributes.emplace_back(arguments.size(), llvm::Attribute::getWithByValType(unit.context, convention.view));
    }
    arguments.push_back(value);
  }
  llvm::CallInst* call = CreateCall(unit.module.getOrInsertFunction(function.name, convention.type), arguments);
  for (const auto& [argument, attribute] : attributes) call->addParamAttr(argument, attribute);
  // LLVM would otherwise work out the functions that it knows, and perhaps to another last bit.
  call->addFnAttr(llvm::Attribute::NoBuiltin);
  call->setDoesNotThrow();
  for (V view : views) kernel("drop_view", {run, view});
  drop(operands);
  if (function.result == bool_type) return CreateIsNotNull(call);
  return function.result == nullptr ? nullptr : is(function.result, Kind::Enum) ? CreateSExt(call, getInt64Ty()) : call;
}

bool contradicts_c_library(const Extern& function) {
  llvm::LLVMContext context;
  llvm::Module module("", context);
  const llvm::TargetLibraryInfoImpl library{llvm::Triple(llvm::sys::getProcessTriple())};
  const llvm::Function* declared = llvm::Function::Create(Convention(function, context).type,
                                                          llvm::GlobalValue::ExternalLinkage, function.name, module);
  llvm::LibFunc known{};
  return library.getLibFunc(function.name, known) && !library.getLibFunc(*declared, known);
}

}  // namespace devsc
