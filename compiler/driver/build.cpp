#include "compiler/driver/build.h"

#include <llvm/Object/ArchiveWriter.h>

#include <filesystem>

#include "compiler/codegen/codegen.h"
#include "compiler/driver/depfile.h"
#include "compiler/driver/tools.h"
#include "compiler/library/c_api.h"
#include "runtime/data/embedded.h"
#include "runtime/data/input_error.h"
#include "runtime/data/output_file.h"
#include "runtime/data/read_file.h"

DEVS_EMBEDDED(devs_executable_object)
DEVS_EMBEDDED(devs_mpi_source)

namespace devsc {
namespace {

void link_executable(const Compilation& compiled, const CodeOptions& code, bool mpi, const std::string& path) {
  ScratchFiles scratch;
  std::vector<std::string> command{mpi ? "mpicxx" : DEVSC_LINKER, "-o", path_argument(path), "-pthread",
                                   "-Wl,--gc-sections"};
  command.push_back(scratch.add("o", generate(compiled.closure(), code, "devs_model", CodeForm::Object)));
  // Writing a trace takes longer than any code that feeds it.
  const CodeOptions plainer{std::min(code.optimisation, 1), code.cpu};
  command.push_back(scratch.add("o", generate(compiled.closure(true), plainer, "devs_traced_model", CodeForm::Object)));
  command.push_back(scratch.add("o", devs_executable_object()));
  if (const std::string_view sanitizers = DEVSC_SANITIZE; !sanitizers.empty()) {
    command.insert(command.end(), {fmt::format("-fsanitize={}", sanitizers), "-fsanitize=fuzzer-no-link"});
  } else if (!mpi) {
    // The program then starts sooner, and runs where the C++ library is older.
    command.insert(command.end(), {"-static-libstdc++", "-static-libgcc"});
  }
  if (mpi) command.insert(command.end(), {"-x", "c", scratch.add("c", devs_mpi_source()), "-x", "none"});
  run_tool(command, mpi ? "install Open MPI (libopenmpi-dev)" : "linking an executable needs a C++ toolchain (g++)");
}

void link_library(const Compilation& compiled, const CodeOptions& code, const CApi& api, const BuildOptions& options,
                  devs::OutputFile& target) {
  const char* remedy = "linking a library needs a C toolchain (gcc)";
  ScratchFiles scratch;
  const bool archived = options.library == "static";
  const std::string linked = archived ? scratch.add("o") : path_argument(target.temporary_path());
  std::vector<std::string> command{"cc", "-o", linked, "-std=c99", "-O1", "-fPIC", "-w"};
  command.push_back(scratch.add("o", generate_library(compiled.closure(), code, internal_prefix(api.prefix))));
  // From standard input, or else the scratch file's random name would make every build differ.
  command.insert(command.end(), {"-x", "c", "-"});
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
  CheckOptions checking = model.for_checking();
  checking.settable = CheckOptions::Settable::All;
  const Compilation compiled(checking);
  const CodeOptions code{model.optimisation, model.cpu};
  std::optional<CApi> api;
  std::string header = options.header;
  if (!options.library.empty()) api = write_c_api(compiled.network(), options.prefix);
  if (api && header.empty()) header = std::filesystem::path(options.output).replace_filename(api->prefix + ".h");

  devs::check_distinct({{"-o", options.output}, {"the header", header}, {"--depfile", options.depfile}},
                       compiled.sources_read());
  std::deque<devs::OutputFile> files;
  devs::OutputFile& target = files.emplace_back(options.output);
  const auto add_text = [&](const std::string& path, const std::string& text) {
    files.emplace_back(path).write(text);
    files.back().flush();
  };
  if (api) add_text(header, api->header);
  if (!options.depfile.empty()) add_text(options.depfile, depfile_rules(options.output, compiled.program().files));
  api ? link_library(compiled, code, *api, options, target)
      : link_executable(compiled, code, options.mpi, target.temporary_path());
  std::vector<devs::OutputFile*> written;
  written.reserve(files.size());
  for (devs::OutputFile& file : files) written.push_back(&file);
  devs::commit_all(written);
}

}  // namespace devsc
