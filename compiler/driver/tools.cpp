#include "compiler/driver/tools.h"

#include <fmt/core.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <cstdio>

#include "runtime/data/input_error.h"
#include "runtime/data/output_file.h"
#include "runtime/data/signals.h"

namespace devsc {

void run_tool(const std::vector<std::string>& command, const std::string& remedy, const std::string& input) {
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(command.front());
  if (!program) throw devs::InputError(fmt::format("cannot find `{}` on the PATH; {}", command.front(), remedy));
  std::optional<llvm::StringRef> redirects[3];
  if (!input.empty()) redirects[0] = input;
  std::string problem;
  const int status = llvm::sys::ExecuteAndWait(*program, std::vector<llvm::StringRef>(command.begin(), command.end()),
                                               {}, redirects, 0, 0, &problem);
  if (status != 0) {
    throw devs::InputError(fmt::format("`{}` failed: {}", command.front(),
                                       problem.empty() ? fmt::format("exit status {}", status) : problem));
  }
}

std::string path_argument(const std::string& path) { return path.starts_with('/') ? path : "./" + path; }

ScratchFiles::~ScratchFiles() {
  for (const std::string& path : paths_) {
    std::remove(path.c_str());
    devs::forget_on_signal(path.c_str());
  }
}

const std::string& ScratchFiles::add(const std::string& extension, std::string_view contents) {
  llvm::SmallString<128> made;
  if (const std::error_code error = llvm::sys::fs::createTemporaryFile("devsc", extension, made)) {
    throw devs::InputError("cannot make a temporary file in $TMPDIR, or /tmp if that is not set: " + error.message());
  }
  const std::string& path = paths_.emplace_back(made);
  devs::remove_on_signal(path.c_str());
  devs::OutputFile file(path);
  file.write(contents);
  file.commit();
  return path;
}

}  // namespace devsc
