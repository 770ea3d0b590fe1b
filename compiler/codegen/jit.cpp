// Loads a model's object code into this process, with ORC.
#include <llvm/ExecutionEngine/Orc/LLJIT.h>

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

// The model's code and tables belong to the JIT, so the engine lives exactly as long as it does.
struct Loaded {
  std::unique_ptr<llvm::orc::LLJIT> jit;
  devs::NativeEngine engine;
};

}  // namespace

std::shared_ptr<const devs::Engine> compile_in_memory(const Closure& closure, const CodeOptions& options) {
  const std::string symbol = "devs_model";
  const std::string object = generate(closure, options, symbol, CodeForm::Object);
  std::unique_ptr<llvm::orc::LLJIT> jit =
      checked(llvm::orc::LLJITBuilder().setPlatformSetUp(llvm::orc::setUpInactivePlatform).create());
  llvm::orc::SymbolMap services;
#define DEVSC_OFFER(service)                                                                    \
  services[jit->mangleAndIntern(#service)] = {llvm::orc::ExecutorAddr::fromPtr(&devs::service), \
                                              llvm::JITSymbolFlags::Exported};
  DEVS_SERVICES(DEVSC_OFFER)
#undef DEVSC_OFFER
  check(jit->getMainJITDylib().define(llvm::orc::absoluteSymbols(std::move(services))));
  check(jit->addObjectFile(llvm::MemoryBuffer::getMemBufferCopy(object)));
  const auto* model = checked(jit->lookup(symbol)).toPtr<const devs::CompiledModel*>();
  const auto loaded = std::make_shared<Loaded>(std::move(jit), devs::NativeEngine(*model));
  return {loaded, &loaded->engine};
}

}  // namespace devsc
