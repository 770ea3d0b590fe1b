// devsc build
#include "compiler/driver/build.h"
#include "compiler/driver/commands.h"

namespace devsc {

void add_build_command(Commands& commands) {
  const auto options = std::make_shared<BuildOptions>();
  CLI::App& app = commands.add("build", "Write a native executable, a library with a C header, or an FMI unit",
                               [options](const ModelOptions& model) {
                                 build(model, *options);
                                 return devs::ExitStatus::Done;
                               });
  app.add_option("-o", options->output, "The file to write")->required()->type_name("FILE");
  CLI::Option* library = app.add_option("--lib", options->library, "Write a library of this kind")
                             ->type_name("")
                             ->check(CLI::IsMember({"object", "static", "shared", "fmu"}));
  app.add_option("--header", options->header, "The library's header; the default is PREFIX.h beside it")
      ->type_name("FILE.h")
      ->needs(library);
  app.add_option("--prefix", options->prefix,
                 "Starts the library's names; the default is the root's name in lower case")
      ->type_name("NAME")
      ->needs(library);
  app.add_option("--depfile", options->depfile, "List the files that were read, as a Makefile rule")->type_name("FILE");
  app.add_flag("--mpi", options->mpi, "Share an experiment's runs over the ranks of mpirun")->excludes(library);
}

}  // namespace devsc
