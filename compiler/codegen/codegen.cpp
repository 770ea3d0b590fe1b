// LLVM's part: reads the kernel's bitcode, adds the model, optimises the whole and emits it.
#include "compiler/codegen/codegen.h"

#include <fmt/core.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/SubtargetFeature.h>
#include <llvm/TargetParser/X86TargetParser.h>

#include <set>

#include "compiler/codegen/emit/records.h"
#include "compiler/codegen/optimise.h"
#include "runtime/data/embedded.h"
#include "runtime/data/input_error.h"

DEVS_EMBEDDED(devs_hot_bitcode)
DEVS_EMBEDDED(devs_library_bitcode)

namespace devsc {
namespace {

std::unique_ptr<llvm::TargetMachine> make_machine(const std::string& triple, const CodeOptions& options) {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::InitializeNativeTargetAsmParser();
  // What a simulation selects by is mostly chance, so a branch in place of a conditional move would be mispredicted.
  if (auto* converts = llvm::cl::getRegisteredOptions().lookup("x86-cmov-converter"))
    static_cast<llvm::cl::opt<bool>*>(converts)->setValue(false);
  // Turning an int into a real reads an idle register. LLVM would take one that a call has just written for idle, and
  // each logarithm would then wait for the one before.
  if (auto* clearance = llvm::cl::getRegisteredOptions().lookup("undef-reg-clearance"))
    static_cast<llvm::cl::opt<unsigned>*>(clearance)->setValue(INT_MAX);
  std::string problem;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, problem);
  if (target == nullptr) throw std::logic_error(problem);
  std::string cpu = options.cpu;
  llvm::SubtargetFeatures features;
  if (cpu == "native") {
    cpu = llvm::sys::getHostCPUName();
    for (const auto& feature : llvm::sys::getHostCPUFeatures()) features.AddFeature(feature.first(), feature.second);
  } else if (!cpu.empty()) {
    const auto known = [&] {
      return std::unique_ptr<llvm::MCSubtargetInfo>(target->createMCSubtargetInfo(triple, "", ""));
    };
    const bool usable = known()->isCPUStringValid(cpu) &&
                        (!llvm::Triple(triple).isX86() || llvm::X86::parseArchX86(cpu, true) != llvm::X86::CK_None);
    if (!usable)
      throw devs::InputError(fmt::format("--cpu {}: no such 64-bit CPU is known; try `native` or `x86-64-v3`", cpu));
    for (const auto& feature : llvm::sys::getHostCPUFeatures()) {
      if (options.runs_here && !feature.second) features.AddFeature(feature.first(), false);
    }
  }
  llvm::TargetOptions settings;
  settings.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  const auto level = options.optimisation == 0   ? llvm::CodeGenOptLevel::None
                     : options.optimisation == 1 ? llvm::CodeGenOptLevel::Less
                                                 : llvm::CodeGenOptLevel::Default;
  return std::unique_ptr<llvm::TargetMachine>(
      target->createTargetMachine(triple, cpu, features.getString(), settings, llvm::Reloc::PIC_, {}, level));
}

std::unique_ptr<llvm::Module> read_bitcode(std::string_view bitcode, llvm::LLVMContext& context) {
  return llvm::cantFail(llvm::parseBitcodeFile(llvm::MemoryBufferRef(bitcode, "model"), context));
}

std::unique_ptr<llvm::Module> build_module(const Closure& closure, const std::string& symbol,
                                           llvm::LLVMContext& context) {
  std::unique_ptr<llvm::Module> module = read_bitcode(devs_hot_bitcode(), context);
  const Blueprint blueprint(closure);
  Unit unit(blueprint, *module);
  define_model(unit, symbol);
  return module;
}

std::string finish(llvm::Module& module, const CodeOptions& options, CodeForm form,
                   const std::function<bool(llvm::StringRef)>& exported) {
  const std::unique_ptr<llvm::TargetMachine> machine = make_machine(module.getTargetTriple(), options);
  keep_only(module, exported);
  std::string text;
  llvm::raw_string_ostream problems(text);
  if (llvm::verifyModule(module, &problems)) throw std::logic_error("the generated code is invalid: " + text);
  optimise(module, *machine, options.optimisation);

  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream out(bytes);
  if (form == CodeForm::Llvm) {
    out << module;
  } else {
    llvm::legacy::PassManager passes;
    machine->addPassesToEmitFile(
        passes, out, nullptr,
        form == CodeForm::Object ? llvm::CodeGenFileType::ObjectFile : llvm::CodeGenFileType::AssemblyFile);
    passes.run(module);
  }
  return std::string(bytes);
}

}  // namespace

std::string generate(const Closure& closure, const CodeOptions& options, const std::string& symbol, CodeForm form) {
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  return finish(*build_module(closure, symbol, context), options, form,
                [&](llvm::StringRef name) { return name == symbol; });
}

Drafted generate_draft(const Closure& closure, const CodeOptions& options, const std::string& symbol,
                       std::size_t least_instructions) {
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  const std::unique_ptr<llvm::Module> module = build_module(closure, symbol, context);
  const auto exported = [&](llvm::StringRef name) { return name == symbol; };
  keep_only(*module, exported);
  const bool is_draft = module->getInstructionCount() >= least_instructions;
  CodeOptions chosen = options;
  if (is_draft) chosen.optimisation = 0;
  return {finish(*module, chosen, CodeForm::Object, exported), is_draft};
}

std::string generate_library(const Closure& closure, const CodeOptions& options, const std::string& prefix) {
  static constexpr llvm::StringRef generic_prefix = "devs_api_";
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  const std::unique_ptr<llvm::Module> module = build_module(closure, "devs_model", context);
  std::unique_ptr<llvm::Module> kernel = read_bitcode(devs_library_bitcode(), context);
  for (llvm::Function& function : *kernel) {
    // The kernel is optimised already, and its services are meant to stay out of the step loop.
    if (!function.isDeclaration() && !function.hasFnAttribute(llvm::Attribute::AlwaysInline))
      function.addFnAttr(llvm::Attribute::NoInline);
  }
  if (llvm::Linker::linkModules(*module, std::move(kernel))) throw std::logic_error("cannot link the kernel");
  std::set<std::string> exported;
  for (llvm::Function& function : *module) {
    if (!function.getName().starts_with(generic_prefix)) continue;
    function.setName(prefix + function.getName().substr(generic_prefix.size()).str());
    function.setVisibility(llvm::GlobalValue::HiddenVisibility);
    exported.emplace(function.getName());
  }
  return finish(*module, options, CodeForm::Object,
                [&](llvm::StringRef name) { return exported.contains(name.str()); });
}

std::string describe_plan(const Closure& closure) {
  const Blueprint blueprint(closure);
  std::string text = fmt::format("\nschedule: {}\n\nrecords\n", blueprint.chosen.reason);
  for (const ModelId id : blueprint.facts.used) {
    const Model& model = blueprint.program[id];
    if (!model.atomic) continue;
    std::string folded;
    for (std::size_t port = 0; port < model.inputs.size(); ++port) {
      const BagUse use = blueprint.facts[id].bags[port];
      if (use.any() && !use.listed)
        folded += fmt::format("; the bag of `{}` is folded as it is delivered", model.inputs[port].name);
    }
    text += fmt::format("  {}: {} of {} bytes{}\n", model.name, blueprint.facts[id].count, blueprint.layout(id).size,
                        folded);
  }
  return text;
}

}  // namespace devsc
