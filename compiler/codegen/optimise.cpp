#include "compiler/codegen/optimise.h"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/IPO/Internalize.h>

namespace devsc {

void keep_only(llvm::Module& module, const std::function<bool(llvm::StringRef)>& exported) {
  // The only static constructor is <iostream>'s, which Random123 includes, and a C program could not link that.
  if (llvm::GlobalVariable* constructors = module.getNamedGlobal("llvm.global_ctors")) constructors->eraseFromParent();
  llvm::internalizeModule(module, [&](const llvm::GlobalValue& value) { return exported(value.getName()); });
  llvm::ModuleAnalysisManager analyses;
  llvm::GlobalDCEPass().run(module, analyses);
}

void optimise(llvm::Module& module, llvm::TargetMachine& machine, int level) {
  // The kernel was compiled for a generic CPU, and functions for different CPUs do not inline into one another.
  for (llvm::Function& function : module) {
    for (const char* attribute : {"target-cpu", "target-features", "tune-cpu"}) function.removeFnAttr(attribute);
  }
  if (level == 0) return;

  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager groups;
  llvm::ModuleAnalysisManager modules;
  llvm::PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.SLPVectorization = level > 2;
  llvm::PassBuilder builder(&machine, tuning);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(groups);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, groups, modules);
  const llvm::OptimizationLevel levels[] = {llvm::OptimizationLevel::O1, llvm::OptimizationLevel::O2,
                                            llvm::OptimizationLevel::O3};
  builder.buildPerModuleDefaultPipeline(levels[level - 1]).run(module, modules);
}

}  // namespace devsc
