#include "compiler/driver/build.h"

#include <llvm/Object/ArchiveWriter.h>

#include <filesystem>

#include "compiler/codegen/codegen.h"
#include "compiler/driver/depfile.h"
#include "compiler/driver/tools.h"
#include "compiler/fmu/fmu.h"
#include "compiler/ir/signature.h"
#include "compiler/library/c_api.h"
#include "compiler/library/c_types.h"
#include "runtime/data/embedded.h"
#include "runtime/data/input_error.h"
#include "runtime/data/output_file.h"
#include "runtime/data/read_file.h"

DEVS_EMBEDDED(devs_executable_object)
DEVS_EMBEDDED(devs_fmi_object)
DEVS_EMBEDDED(devs_model_notices)
DEVS_EMBEDDED(devs_mpi_source)

namespace devsc {
namespace {

void add(std::vector<std::string>& command, const std::vector<std::string>& more) {
  command.insert(command.end(), more.begin(), more.end());
}

// With its own C++ library a program starts sooner, and runs where the system's is older.
std::vector<std::string> runtime_options(bool own_library) {
  const std::string_view sanitizers = DEVSC_SANITIZE;
  if (!sanitizers.empty()) return {fmt::format("-fsanitize={}", sanitizers), "-fsanitize=fuzzer-no-link"};
  if (!own_library) return {};
  return {"-static-libstdc++", "-static-libgcc"};
}

void link_executable(const Compilation& compiled, const CodeOptions& code, const CLibrary& c_library, bool mpi,
                     const std::string& path) {
  ScratchFiles scratch;
  std::vector<std::string> command{mpi ? "mpicxx" : DEVSC_LINKER, "-o", path_argument(path), "-pthread",
                                   "-Wl,--gc-sections"};
  command.push_back(scratch.add("o", generate(compiled.closure(), code, "devs_model", CodeForm::Object)));
  // Writing a trace takes longer than any code that feeds it.
  const CodeOptions plainer{std::min(code.optimisation, 1), code.cpu};
  command.push_back(scratch.add("o", generate(compiled.closure(true), plainer, "devs_traced_model", CodeForm::Object)));
  command.push_back(scratch.add("o", devs_executable_object()));
  add(command, c_library.link_arguments());
  add(command, runtime_options(!mpi));
  if (mpi) command.insert(command.end(), {"-x", "c", scratch.add("c", devs_mpi_source()), "-x", "none"});
  run_tool(command, mpi ? "install Open MPI (libopenmpi-dev)" : "linking an executable needs a C++ toolchain (g++)");
}

void link_unit(const Compilation& compiled, const CodeOptions& code, const CLibrary& c_library,
               const std::string& identifier, const std::string& path) {
  ScratchFiles scratch;
  const std::string library = scratch.add("so");
  std::vector<std::string> command{
      DEVSC_LINKER, "-shared",
      "-s",         "-o",
      library,      "-Wl,--gc-sections",
      "-Xlinker",   "--version-script=" + scratch.add("map", "{ global: fmi3*; local: *; };")};
  command.push_back(scratch.add("o", generate(compiled.closure(), code, "devs_model", CodeForm::Object)));
  command.push_back(scratch.add("o", devs_fmi_object()));
  add(command, c_library.link_arguments());
  add(command, runtime_options(true));
  run_tool(command, "linking a unit needs a C++ toolchain (g++)");
  write_unit(path, Signature(compiled.network()).info(), identifier, devs::read_file(library, SIZE_MAX),
             devs_model_notices());
}

void link_library(const Compilation& compiled, const CodeOptions& code, const CLibrary& c_library, const CApi& api,
                  const BuildOptions& options, devs::OutputFile& target) {
  const char* remedy = "linking a library needs a C toolchain (gcc)";
  ScratchFiles scratch;
  const bool archived = options.library == "static";
  const std::string linked = archived ? scratch.add("o") : path_argument(target.temporary_path());
  std::vector<std::string> command{"cc", "-o", linked, "-std=c99", "-O1", "-fPIC", "-w"};
  command.push_back(scratch.add("o", generate_library(compiled.closure(), code, internal_prefix(api.prefix))));
  // From standard input, or else the scratch file's random name would make every build differ.
  command.insert(command.end(), {"-x", "c", "-", "-x", "none"});
  add(command, c_library.link_arguments());
  if (options.library == "shared") {
    command.insert(command.end(), {"-shared", "-lm", "-Xlinker",
                                   "-soname=" + std::filesystem::path(options.output).filename().string()});
  } else {
    command.insert(command.end(), {"-r", "-nostdlib"});
  }
  run_tool(command, remedy, scratch.add("c", api.wrappers));
  if (!archived) return;
  const std::string name = api.prefix + ".o";
  const std::string object = devs::read_file(linked, SIZE_MAX);
  const llvm::NewArchiveMember member(llvm::MemoryBufferRef(object, name));
  // In memory, since LLVM would put its own signal handlers in place of ours to write a file.
  auto archive = llvm::writeArchiveToBuffer(member, llvm::SymtabWritingMode::NormalSymtab,
                                            llvm::object::Archive::getDefaultKind(), true, false);
  if (!archive) throw std::runtime_error("cannot make an archive: " + llvm::toString(archive.takeError()));
  target.write((*archive)->getBuffer());
}

}  // namespace

void build(const ModelOptions& model, const BuildOptions& options) {
  CompileOptions checking = model.for_checking();
  checking.settable = CheckOptions::Settable::All;
  checking.can_save = true;
  const Compilation compiled(checking);
  const bool is_unit = options.library == "fmu";
  const bool has_host = options.library == "object" || options.library == "static";
  CLibrary c_library(model.links);
  compiled.find_externs(c_library, has_host);
  if (const std::string shared = c_library.shared_library(); !shared.empty() && (has_host || is_unit)) {
    throw devs::InputError(fmt::format("--link {}: a shared library cannot go into --lib {}; {}", shared,
                                       options.library, is_unit ? "pass a static one" : "link the host with it"));
  }
  if (is_unit && !options.header.empty()) throw devs::InputError("--header: an FMI unit has no header");
  const CodeOptions code{model.optimisation.value_or(default_optimisation), model.cpu};
  std::optional<CApi> api;
  std::string header = options.header;
  if (!options.library.empty() && !is_unit) api = write_c_api(compiled.network(), options.prefix);
  if (api && header.empty()) header = std::filesystem::path(options.output).replace_filename(api->prefix + ".h");

  std::vector<devs::NamedPath> inputs = compiled.sources_read();
  std::vector<std::string> read = compiled.program().files;
  for (const std::string& path : model.links) inputs.push_back({"--link", read.emplace_back(path)});
  devs::check_distinct({{"-o", options.output}, {"the header", header}, {"--depfile", options.depfile}}, inputs);
  std::deque<devs::OutputFile> files;
  devs::OutputFile& target = files.emplace_back(options.output);
  const auto add_text = [&](const std::string& path, const std::string& text) {
    files.emplace_back(path).write(text);
    files.back().flush();
  };
  if (api) add_text(header, api->header);
  if (!options.depfile.empty()) add_text(options.depfile, depfile_rules(options.output, read));
  if (is_unit) {
    if (!options.prefix.empty()) check_prefix(options.prefix);
    const std::string& root = compiled.network().model_of(root_instance).name;
    link_unit(compiled, code, c_library, options.prefix.empty() ? root : options.prefix, target.temporary_path());
  } else if (api) {
    link_library(compiled, code, c_library, *api, options, target);
  } else {
    link_executable(compiled, code, c_library, options.mpi, target.temporary_path());
  }
  std::vector<devs::OutputFile*> written;
  written.reserve(files.size());
  for (devs::OutputFile& file : files) written.push_back(&file);
  devs::commit_all(written);
}

}  // namespace devsc
