// devsc format and devsc lsp
#include <filesystem>
#include <iostream>

#include "compiler/driver/commands.h"
#include "compiler/lsp/server.h"
#include "compiler/support/limits.h"
#include "compiler/syntax/format.h"
#include "runtime/data/input_file.h"
#include "runtime/data/read_file.h"

namespace devsc {
namespace {

namespace fs = std::filesystem;
using devs::ExitStatus;

struct FormatCommand {
  std::vector<std::string> paths;
  bool only_checks = false;

  std::vector<std::string> files() const {
    std::vector<std::string> found;
    for (const std::string& path : paths) {
      if (std::error_code error; !fs::is_directory(path, error)) {
        devs::check_readable(found.emplace_back(path));
        continue;
      }
      std::set<std::string> inside;
      for (const auto& each : fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied)) {
        if (each.path().extension() == ".devs" && each.is_regular_file()) inside.insert(each.path());
      }
      found.insert(found.end(), inside.begin(), inside.end());
    }
    return found;
  }

  // Returns whether all is well.
  bool format(const std::string& path) const try {
    const std::string name(path == "-" ? devs::InputFile::standard_input_name : path);
    const std::string text = devs::read_file(path, limits::source_bytes);
    std::string laid_out;
    Sources sources;
    run_stage(sources, Compilation::Warnings::Hide,
              [&](Diagnostics& diagnostics) { laid_out = formatted(name, text, diagnostics); });
    if (only_checks && laid_out != text) {
      const auto line = std::count(text.begin(), std::ranges::mismatch(text, laid_out).in1, '\n') + 1;
      std::cerr << fmt::format("{}:{}: `devsc format` would change this line\n", name, line);
      return false;
    }
    if (only_checks || (laid_out == text && path != "-")) return true;
    devs::OutputFile file(path);
    file.write(laid_out);
    file.commit();
    return true;
  } catch (const CompilationFailed&) {
    return false;
  }

  ExitStatus run() const {
    bool is_well = true;
    for (const std::string& path : files()) is_well = format(path) && is_well;
    return is_well ? ExitStatus::Done : ExitStatus::CompileError;
  }
};

}  // namespace

void add_editor_commands(Commands& commands) {
  const auto format = std::make_shared<FormatCommand>();
  CLI::App& formatter = commands.add_bare("format", "Lay files out in the one style",
                                          [format](const ModelOptions&) { return format->run(); });
  formatter
      .add_option("FILE", format->paths, "A .devs file, a folder of them, or - from standard input to standard output")
      ->required()
      ->type_name("");
  formatter.add_flag("--check", format->only_checks, "Change nothing, and fail if anything would change");

  const auto options = std::make_shared<ModelOptions>();
  CLI::App& server =
      commands.add_bare("lsp", "Serve an editor, over standard input and output", [options](const ModelOptions&) {
        return lsp::serve(options->for_checking(), DEVSC_VERSION) ? ExitStatus::Done : ExitStatus::CompileError;
      });
  server.add_option("-I", options->import_folders, "Another folder in which to look for imports")
      ->type_name("DIR")
      ->allow_extra_args(false);
  server.add_flag("--stdio")->description("Does nothing; some editors pass it");
}

}  // namespace devsc
