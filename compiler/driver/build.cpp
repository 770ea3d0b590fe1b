#include "compiler/driver/build.h"

#include <sys/stat.h>

#include <filesystem>

#include "compiler/codegen/codegen.h"
#include "compiler/driver/tools.h"
#include "runtime/data/embedded.h"
#include "runtime/data/output_file.h"

DEVS_EMBEDDED(devs_executable_object)
DEVS_EMBEDDED(devs_mpi_source)

namespace devsc {
namespace {

// A file's name as make and ninja read it.
std::string make_word(const std::string& path) {
  std::string word;
  for (const char letter : path) {
    if (letter == ' ' || letter == '#') word += '\\';
    if (letter == '$') word += '$';
    word += letter;
  }
  return word;
}

std::string make_rule(const std::string& target, const std::vector<std::string>& sources) {
  std::string rule = make_word(target) + ":";
  for (const std::string& source : sources)
    rule += " \\\n  " + make_word(std::filesystem::absolute(source).lexically_normal());
  return rule + "\n";
}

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

}  // namespace

void build(const ModelOptions& model, const BuildOptions& options) {
  CheckOptions checking = model.for_checking();
  checking.settable = CheckOptions::Settable::All;
  const Compilation compiled(checking);
  const CodeOptions code{model.optimisation, model.cpu};

  std::vector<devs::NamedPath> sources;
  for (const std::string& file : compiled.program().files) sources.push_back({"the model's source", file});
  devs::check_distinct({{"-o", options.output}, {"--depfile", options.depfile}}, sources);
  devs::OutputFile output(options.output);
  std::optional<devs::OutputFile> depfile;
  if (!options.depfile.empty()) {
    depfile.emplace(options.depfile).write(make_rule(options.output, compiled.program().files));
    depfile->flush();
  }
  link_executable(compiled, code, options.mpi, output.temporary_path());
  output.commit();
  if (depfile) depfile->commit();
}

}  // namespace devsc
