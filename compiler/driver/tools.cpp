#include "compiler/driver/tools.h"

#include <fmt/core.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "runtime/data/messages.h"
#include "runtime/data/read_file.h"
#include "runtime/data/signals.h"

namespace devsc {
namespace {

// `input` and `output` name files for its standard streams, or are empty.
void execute(const std::vector<std::string>& command, const std::string& remedy, const std::string& input,
             const std::string& output) {
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(command.front());
  if (!program) throw devs::InputError(fmt::format("cannot find `{}` on the PATH; {}", command.front(), remedy));
  // If whoever started devsc ignores this signal, no child could be waited for, nor could the child's own.
  struct sigaction on_child = {};
  sigaction(SIGCHLD, nullptr, &on_child);
  if (on_child.sa_handler == SIG_IGN) std::signal(SIGCHLD, SIG_DFL);
  std::optional<llvm::StringRef> redirects[3];
  if (!input.empty()) redirects[STDIN_FILENO] = input;
  if (!output.empty()) redirects[STDOUT_FILENO] = output;
  std::string problem;
  const int status = llvm::sys::ExecuteAndWait(*program, std::vector<llvm::StringRef>(command.begin(), command.end()),
                                               {}, redirects, 0, 0, &problem);
  if (status != 0) {
    throw devs::InputError(fmt::format("`{}` failed: {}", command.front(),
                                       problem.empty() ? fmt::format("exit status {}", status) : problem));
  }
}

}  // namespace

void run_tool(const std::vector<std::string>& command, const std::string& remedy, const std::string& input) {
  execute(command, remedy, input, "");
}

std::string output_of_tool(const std::vector<std::string>& command, const std::string& remedy) {
  const int memory = memfd_create("output", MFD_CLOEXEC);
  if (memory < 0) throw devs::cannot("keep", "the output of " + command.front(), errno);
  const auto closer = llvm::make_scope_exit([&] { close(memory); });
  const std::string path = fmt::format("/proc/self/fd/{}", memory);
  execute(command, remedy, "", path);
  return devs::read_file(path, SIZE_MAX);
}

std::string path_argument(const std::string& path) { return path.starts_with('/') ? path : "./" + path; }

ScratchFiles::~ScratchFiles() {
  for (const std::string& path : paths_) {
    std::remove(path.c_str());
    devs::forget_on_signal(path.c_str());
  }
}

const std::string& ScratchFiles::add(const std::string& extension, std::string_view contents) {
  // LLVM's own temporary files would take each `%` in the folder's name for a place to fill at random.
  llvm::SmallString<128> folder;
  llvm::sys::path::system_temp_directory(true, folder);
  std::string name = std::filesystem::absolute(std::string(folder) + "/devsc-XXXXXX." + extension);
  const int descriptor = mkstemps(name.data(), static_cast<int>(extension.size()) + 1);
  if (descriptor < 0) throw devs::cannot("make", "a temporary file in $TMPDIR, or /tmp if that is not set", errno);
  close(descriptor);
  const std::string& path = paths_.emplace_back(name);
  devs::remove_on_signal(path.c_str());
  std::ofstream file(path, std::ios::binary);
  if (!(file << contents << std::flush)) throw devs::cannot("write", path, errno);
  return path;
}

}  // namespace devsc
