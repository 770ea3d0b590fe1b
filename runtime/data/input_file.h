#pragma once

#include <string>

namespace devs {

// A file, pipe or device that is read from start to end. `-` is standard input. Throws InputError.
class InputFile {
 public:
  static constexpr std::string_view standard_input_name = "<stdin>";

  // Unless it `may_wait`, opening a named pipe does not wait for a writer; wait on its descriptor before reading.
  explicit InputFile(const std::string& path, bool may_wait = true);
  InputFile(const InputFile&) = delete;
  ~InputFile();

  // As messages call it.
  const std::string& name() const { return name_; }
  int descriptor() const { return descriptor_; }

  // Appends what has arrived, waiting only if nothing has. Returns false at the end. Throws Interrupted after Ctrl-C.
  bool read_more(std::string& text);

 private:
  std::string name_;
  int descriptor_;
};

// Throws if `path` is missing, unreadable or a folder. It does not open the file, which would disturb a named pipe.
void check_readable(const std::string& path);

}  // namespace devs
