#include "compiler/driver/c_library.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ELFObjectFile.h>

#include <filesystem>

#include "compiler/codegen/codegen.h"
#include "compiler/library/c_api.h"
#include "compiler/support/diagnostics/externs.h"
#include "runtime/data/input_file.h"
#include "runtime/data/messages.h"

namespace devsc {
namespace {

namespace object = llvm::object;

constexpr const char* remedy = "--link needs a C toolchain (gcc)";

// Looking in it looks in libc too, and in nothing that only devsc has.
void* c_library() {
  static void* const handle = dlopen(LIBM_SO, RTLD_NOW);
  return handle;
}

void add_definitions(const auto& symbols, std::set<std::string>& defined) {
  for (const object::SymbolRef& symbol : symbols) {
    const std::uint32_t flags = llvm::expectedToOptional(symbol.getFlags()).value_or(0);
    const std::optional<llvm::StringRef> name = llvm::expectedToOptional(symbol.getName());
    if (name && (flags & object::SymbolRef::SF_Global) != 0 && (flags & object::SymbolRef::SF_Undefined) == 0)
      defined.emplace(*name);
  }
}

}  // namespace

void CLibrary::compile(const Program& program) {
  if (paths_.empty()) return;
  const std::string declarations = write_externs(program);
  if (std::exchange(declarations_, declarations) == declarations) return;
  objects_ = archives_ = shared_ = {};
  defined_.clear();
  handle_ = nullptr;
  std::string header;
  for (const std::string& given : paths_) {
    devs::check_readable(given);
    std::string path = path_argument(given);
    if (given.ends_with(".c")) {
      if (header.empty()) header = scratch_.add("h", declarations);
      const std::string source = std::exchange(path, scratch_.add("o"));
      try {
        run_tool({"cc", "-c", "-O2", "-fPIC", "-ffp-contract=off", "-include", header, "-o", path, source}, remedy);
      } catch (const devs::InputError& error) {
        throw devs::InputError(fmt::format(
            "--link {}: {}\nIt is compiled against what `devsc dump MODEL externs` prints.", given, error.fault()));
      }
    }
    const auto binary = llvm::expectedToOptional(object::createBinary(path));
    if (const auto* archive = binary ? llvm::dyn_cast<object::Archive>(binary->getBinary()) : nullptr) {
      for (const object::Archive::Symbol& symbol : archive->symbols()) defined_.emplace(symbol.getName());
      archives_.push_back(path);
    } else if (const auto* elf = binary ? llvm::dyn_cast<object::ELFObjectFileBase>(binary->getBinary()) : nullptr) {
      const bool is_shared = !elf->isRelocatableObject();
      add_definitions(is_shared ? elf->getDynamicSymbolIterators() : elf->symbols(), defined_);
      is_shared ? shared_.push_back(std::filesystem::absolute(given)) : objects_.push_back(path);
    } else if (given.ends_with(".so") || given.ends_with(".a")) {
      has_script_ = true;
      archives_.push_back(path);
    } else {
      throw devs::InputError("--link " + given + ": expected C source (.c), an object, or a static or shared library");
    }
  }
}

void CLibrary::find(const Program& program, Diagnostics& diagnostics, bool may_be_missing) {
  compile(program);
  for (const Extern& function : program.externs) {
    if (defined_.contains(function.name)) continue;
    if (dlsym(c_library(), function.name.c_str()) == nullptr) {
      if (may_be_missing || has_script_) continue;
      diagnostics.report(function.where, Diag::MissingSymbol, function.name)
          .help("pass its C source or its library, as in --link FILE.c");
    } else if (contradicts_c_library(function)) {
      diagnostics.report(function.where, Diag::WrongSignature, function.name)
          .help("an `int` has 64 bits, and a `string` is a pointer and a length; call it from a C file of your own");
    }
  }
  diagnostics.stop_if_errors();
}

std::vector<std::string> CLibrary::link_arguments() const {
  std::vector<std::string> arguments = objects_;
  if (!archives_.empty()) {
    arguments.emplace_back("-Wl,--start-group");
    arguments.insert(arguments.end(), archives_.begin(), archives_.end());
    arguments.emplace_back("-Wl,--end-group");
  }
  for (const std::string& path : shared_) {
    arguments.insert(arguments.end(),
                     {path, "-Xlinker", "-rpath", "-Xlinker", std::filesystem::path(path).parent_path().string()});
  }
  return arguments;
}

std::string CLibrary::shared_library() const { return shared_.empty() ? "" : shared_.front(); }

void CLibrary::load(Program& program) {
  if (handle_ == nullptr && !paths_.empty()) {
    const std::string& path = scratch_.add("so");
    std::vector<std::string> command{"cc", "-shared", "-o", path, "-Wl,-Bsymbolic,--no-undefined,--no-as-needed"};
    for (const Extern& function : program.externs) command.push_back("-Wl,-u," + function.name);
    std::ranges::copy(link_arguments(), std::back_inserter(command));
    command.emplace_back("-lm");
    run_tool(command, remedy);
    handle_ = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle_ == nullptr) throw devs::InputError(fmt::format("cannot load what --link names: {}", dlerror()));
  }
  for (Extern& function : program.externs) {
    function.address = dlsym(handle_ != nullptr ? handle_ : c_library(), function.name.c_str());
    if (function.address != nullptr) continue;
    throw devs::InputError(program.sources->position(function.where),
                           fmt::format("nothing that --link names exports `{}`", function.name));
  }
}

}  // namespace devsc
