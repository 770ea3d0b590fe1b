// Writes a file without ever destroying what was there before the new one is complete.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace devs {

// A regular file is written to a temporary beside it, which commit() renames and which is otherwise removed, on a
// fatal signal too. A device, a pipe and `-`, which is standard output, are written directly. Throws InputError.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  ~OutputFile();

  // Never throws, so that a simulation's callback may call it: flush() and commit() report a failure.
  void write(std::string_view text) noexcept {
    if (text.size() > capacity - buffered_) return write_through(text);
    std::copy(text.begin(), text.end(), buffer_.get() + buffered_);
    buffered_ += text.size();
  }

  void flush();
  // Gets all of it onto the disk, still under its temporary name.
  void complete();
  // Completes it and puts it in its place. If only the last fails, the temporary is kept, and the error names it.
  void commit();

  // In place of write(): an empty file for another program to fill or replace before commit().
  const std::string& temporary_path();

 private:
  static constexpr std::size_t capacity = 1 << 16;

  int open_temporary(const std::string& folder);
  void write_through(std::string_view text) noexcept;
  void send(std::string_view text) noexcept;

  std::string name_;
  std::string target_;  // what the temporary becomes; empty if the file is written directly
  std::string temporary_;
  int descriptor_ = -1;
  int failure_ = 0;  // the errno of the first write that failed
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(capacity);
  std::size_t buffered_ = 0;
};

// Null for an empty path.
std::unique_ptr<OutputFile> open_if_named(const std::string& path);

// Commits the files that are not null, and none of them unless all could be written.
void commit_all(const std::vector<OutputFile*>& files);

struct NamedPath {
  std::string role;  // as a message calls it: "--output", "the model's source"
  std::string path;  // empty if not given
};

// Throws InputError if an output is the same file as an input or another output, under any name.
void check_distinct(const std::vector<NamedPath>& outputs, const std::vector<NamedPath>& inputs);

bool is_standard_output(const std::string& path);

}  // namespace devs
