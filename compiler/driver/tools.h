// Runs the system's linker and other programs. Nothing goes through a shell.
#pragma once

#include <deque>
#include <string>
#include <vector>

namespace devsc {

// Throws devs::InputError if the program is missing or fails. `remedy` says how to get it.
// `input` names a file for its standard input.
void run_tool(const std::vector<std::string>& command, const std::string& remedy, const std::string& input = "");

// The same, for what the program prints. That is held in memory, since not every program notices a full disk.
std::string output_of_tool(const std::vector<std::string>& command, const std::string& remedy);

// A path as an argument that no program takes for an option.
std::string path_argument(const std::string& path);

// Files for those programs to read. They are removed with this, and on a fatal signal.
class ScratchFiles {
 public:
  ScratchFiles() = default;
  ScratchFiles(const ScratchFiles&) = delete;
  ~ScratchFiles();

  const std::string& add(const std::string& extension, std::string_view contents = "");

 private:
  std::deque<std::string> paths_;
};

}  // namespace devsc
