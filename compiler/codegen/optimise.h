#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <functional>

namespace devsc {

// Makes every other definition internal, and deletes those that nothing uses.
void keep_only(llvm::Module& module, const std::function<bool(llvm::StringRef)>& exported);

void optimise(llvm::Module& module, llvm::TargetMachine& machine, int level);

}  // namespace devsc
