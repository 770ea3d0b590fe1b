// Loads a model's object code into this process, with ORC.
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/Support/TargetSelect.h>

#include "compiler/codegen/codegen.h"
#include "runtime/host/native_engine.h"
#include "runtime/kernel/services.h"

namespace devsc {
namespace {

void check(llvm::Error error) {
  if (error) throw std::runtime_error("cannot load the compiled model: " + llvm::toString(std::move(error)));
}

template <class T>
T checked(llvm::Expected<T> result) {
  check(result.takeError());
  return std::move(*result);
}

struct Loaded {
  std::shared_ptr<const devs::CompiledModel> model;
  devs::NativeEngine engine{*model};
};

constexpr const char* symbol = "devs_model";

}  // namespace

std::shared_ptr<const devs::CompiledModel> load_object(const std::string& object, const Program& program) {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  const std::shared_ptr<llvm::orc::LLJIT> jit =
      checked(llvm::orc::LLJITBuilder().setPlatformSetUp(llvm::orc::setUpInactivePlatform).create());
  llvm::orc::SymbolMap offered;
  const auto offer = [&](llvm::StringRef name, auto* address) {
    offered[jit->mangleAndIntern(name)] = {llvm::orc::ExecutorAddr::fromPtr(address), llvm::JITSymbolFlags::Exported};
  };
#define DEVSC_OFFER(service) offer(#service, &devs::service);
  DEVS_SERVICES(DEVSC_OFFER)
#undef DEVSC_OFFER
  for (const Extern& function : program.externs) offer(function.name, function.address);
  check(jit->getMainJITDylib().define(llvm::orc::absoluteSymbols(std::move(offered))));
  check(jit->addObjectFile(llvm::MemoryBuffer::getMemBufferCopy(object)));
  // The model's code and tables belong to the JIT.
  return {jit, checked(jit->lookup(symbol)).toPtr<const devs::CompiledModel*>()};
}

std::shared_ptr<const devs::Engine> compile_in_memory(const Closure& closure, const CodeOptions& options) {
  const auto loaded = std::make_shared<Loaded>(
      load_object(generate(closure, options, symbol, CodeForm::Object), *closure.network->program));
  return {loaded, &loaded->engine};
}

}  // namespace devsc
