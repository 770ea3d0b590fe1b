// The user's files as one compilation sees them. Each is read once, and kept.
#pragma once

#include <map>
#include <memory>
#include <string>

namespace devsc {

class Disk {
 public:
  using Texts = std::map<std::string, std::shared_ptr<const std::string>>;

  bool exists(const std::string& path) const;
  // The path by which this file was first known.
  const std::string& identity(const std::string& path);
  // Throws devs::InputError.
  const std::string& read(const std::string& path, std::size_t limit);

  const Texts& used() const { return used_; }
  // Whether the machine's own file is read for this path.
  bool is_real(const std::string& path) const { return !is_closed && find_given(path) == nullptr; }

  Texts given;                        // in place of the machine's: an editor's unsaved text, or what a checkpoint holds
  bool is_closed = false;             // then there is nothing else
  bool has_only_plain_files = false;  // and no pipe or device, which could keep an editor waiting
  std::map<std::string, std::string> identities;

 private:
  std::shared_ptr<const std::string> find_given(const std::string& path) const;

  Texts used_;
  std::map<std::string, std::string> first_paths_;  // by canonical path
};

// Without links, `.` and `..`, as far as it exists.
std::string canonical_path(const std::string& path);

}  // namespace devsc
