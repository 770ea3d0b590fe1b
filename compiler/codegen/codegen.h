// Turns a closure into native code.
#pragma once

#include <memory>
#include <string>

#include "compiler/ir/closure.h"
#include "runtime/host/engine.h"

namespace devsc {

struct CodeOptions {
  int optimisation = 2;
  std::string cpu;         // `native`, LLVM's name for one, or empty for a portable baseline
  bool runs_here = false;  // then the code uses nothing that this machine's CPU lacks
};

enum class CodeForm { Object, Assembly, Llvm };

// Each throws devs::InputError for an unknown CPU.

// Code that defines the model's devs::CompiledModel as `symbol`, and needs the kernel's library.
std::string generate(const Closure& closure, const CodeOptions& options, const std::string& symbol, CodeForm form);

// An object that holds the kernel too, and defines nothing but the functions of runtime/library/instance.h, with
// `prefix` in place of their `devs_api_`.
std::string generate_library(const Closure& closure, const CodeOptions& options, const std::string& prefix);

std::shared_ptr<const devs::Engine> compile_in_memory(const Closure& closure, const CodeOptions& options);

// Which schedule the model gets and why, and how large its records are.
std::string describe_plan(const Closure& closure);

}  // namespace devsc
