// Turns a closure into native code.
#pragma once

#include <memory>
#include <string>

#include "compiler/ir/closure.h"
#include "runtime/host/engine.h"
#include "runtime/kernel/compiled_model.h"

namespace devsc {

inline constexpr int default_optimisation = 2;

struct CodeOptions {
  int optimisation = default_optimisation;
  std::string cpu;         // `native`, LLVM's name for one, or empty for a portable baseline
  bool runs_here = false;  // then the code uses nothing that this machine's CPU lacks
};

enum class CodeForm { Object, Assembly, Llvm };

// Each throws devs::InputError for an unknown CPU.

// Code that defines the model's devs::CompiledModel as `symbol`, and needs the kernel's library.
std::string generate(const Closure& closure, const CodeOptions& options, const std::string& symbol, CodeForm form);

struct Drafted {
  std::string object;
  bool is_draft;
};

// Likewise an object, but if the model has so many instructions then a draft, which is not optimised.
Drafted generate_draft(const Closure& closure, const CodeOptions& options, const std::string& symbol,
                       std::size_t least_instructions);

// An object that holds the kernel too, and defines nothing but the functions of runtime/library/instance.h, with
// `prefix` in place of their `devs_api_`.
std::string generate_library(const Closure& closure, const CodeOptions& options, const std::string& prefix);

// Of what generate() gave for `devs_model`. The program's functions of C must be loaded.
std::shared_ptr<const devs::CompiledModel> load_object(const std::string& object, const Program& program);

std::shared_ptr<const devs::Engine> compile_in_memory(const Closure& closure, const CodeOptions& options);

// Likewise for one thread. A large model is not optimised unless its run proves long.
std::shared_ptr<const devs::Engine> compile_for_one_run(std::shared_ptr<const Closure> closure,
                                                        const CodeOptions& options);

// Whether LLVM knows the C library's function of this name, and with other types.
bool contradicts_c_library(const Extern& function);

// Which schedule the model gets and why, and how large its records are.
std::string describe_plan(const Closure& closure);

}  // namespace devsc
