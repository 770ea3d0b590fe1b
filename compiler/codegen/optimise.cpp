#include "compiler/codegen/optimise.h"

#include <fmt/core.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/IPO/Internalize.h>

#include <set>

namespace devsc {
namespace {

// LLVM's own pipelines simplify a function in full before each of its callers takes it in, and again after. A model is
// many small functions that end up in a few large ones, so these only tidy on the way and work hard on what is left.
std::string pipeline(int level) {
  // These save more in emitting than they take.
  if (level == 0) return "function(sroa,early-cse,simplifycfg)";
  const char* combine = "instcombine<no-verify-fixpoint>";
  const std::string inline_calls = fmt::format(
      "function(lower-expect,simplifycfg,sroa,early-cse),ipsccp,globalopt,always-inline,"
      "require<globals-aa>,require<profile-summary>,"
      "cgscc(devirt<4>(inline,function-attrs,argpromotion,function(sroa,early-cse<memssa>,{},simplifycfg),"
      "function-attrs)),deadargelim,globalopt,globaldce,recompute-globalsaa",
      combine);
  const std::string improve = fmt::format(
      "jump-threading,correlated-propagation,simplifycfg,reassociate,loop-mssa(loop-rotate,licm,simple-loop-unswitch),"
      "loop(loop-idiom,indvars,loop-deletion,loop-unroll-full),sroa,gvn,sccp,{},jump-threading,"
      "correlated-propagation,adce,memcpyopt,dse,loop-mssa(licm),",
      combine);
  // Not slp-vectorizer: in LLVM 19 it loses the upper halves of 128-bit products, such as Philox's.
  const char* widen = "loop(loop-rotate),loop-vectorize,loop-unroll<O2>,";
  return fmt::format(
      "{},function({}{}simplifycfg<switch-to-lookup;hoist-common-insts;sink-common-insts>,{},loop-sink,div-rem-pairs),"
      "globaldce,constmerge",
      inline_calls, level > 1 ? improve : "", level > 2 ? widen : "", combine);
}

void add_reachable(llvm::Function& start, std::set<llvm::Function*>& found) {
  std::vector<llvm::Function*> pending{&start};
  while (!pending.empty()) {
    llvm::Function* function = pending.back();
    pending.pop_back();
    if (!found.insert(function).second) continue;
    for (llvm::Instruction& instruction : llvm::instructions(*function)) {
      for (llvm::Value* operand : instruction.operand_values())
        if (auto* callee = llvm::dyn_cast<llvm::Function>(operand)) pending.push_back(callee);
    }
  }
}

// Optimising takes more than linear time in the size of a function. A very long one is a literal, or the making of
// components that are named one by one, and is left as it is. The bar is far higher for one that a step may call.
void spare_long_functions(llvm::Module& module) {
  constexpr unsigned longest_at_start = 4'000, longest_in_a_step = 50'000;
  std::set<llvm::Function*> in_steps;
  for (llvm::Function& function : module) {
    const bool called_by_kernel = function.hasAddressTaken() || !function.hasLocalLinkage();
    if (called_by_kernel && function.getName() != "model.construct") add_reachable(function, in_steps);
  }
  for (llvm::Function& function : module) {
    if (function.getInstructionCount() <= (in_steps.contains(&function) ? longest_in_a_step : longest_at_start))
      continue;
    function.removeFnAttr(llvm::Attribute::AlwaysInline);
    function.addFnAttr(llvm::Attribute::NoInline);
    function.addFnAttr(llvm::Attribute::OptimizeNone);
  }
}

}  // namespace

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
  spare_long_functions(module);

  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager groups;
  llvm::ModuleAnalysisManager modules;
  llvm::PassInstrumentationCallbacks callbacks;
  llvm::OptNoneInstrumentation skip_spared(false);
  skip_spared.registerCallbacks(callbacks);
  llvm::PassBuilder builder(&machine, {}, {}, &callbacks);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(groups);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, groups, modules);
  llvm::ModulePassManager passes;
  llvm::cantFail(builder.parsePassPipeline(passes, pipeline(level)));
  passes.run(module, modules);
}

}  // namespace devsc
