#include "compiler/support/disk.h"

#include <filesystem>

#include "runtime/data/input_error.h"
#include "runtime/data/read_file.h"

namespace devsc {

std::string canonical_path(const std::string& path) {
  std::error_code error;
  const std::filesystem::path canonical = std::filesystem::weakly_canonical(path, error);
  return error ? path : canonical.string();
}

std::shared_ptr<const std::string> Disk::find_given(const std::string& path) const {
  auto found = given.find(path);
  if (found == given.end() && !given.empty() && !is_closed) found = given.find(canonical_path(path));
  return found == given.end() ? nullptr : found->second;
}

bool Disk::exists(const std::string& path) const {
  std::error_code error;
  return find_given(path) != nullptr || (is_closed ? identities.contains(path) : std::filesystem::exists(path, error));
}

const std::string& Disk::identity(const std::string& path) {
  const auto [known, fresh] = identities.try_emplace(path, path);
  if (fresh && !is_closed) known->second = first_paths_.try_emplace(canonical_path(path), path).first->second;
  return known->second;
}

const std::string& Disk::read(const std::string& path, std::size_t limit) {
  if (const auto known = used_.find(path); known != used_.end()) return *known->second;
  std::shared_ptr<const std::string> text = find_given(path);
  if (text == nullptr && is_closed) throw devs::InputError("the checkpoint holds no file " + path);
  if (std::error_code error; text == nullptr && has_only_plain_files && !std::filesystem::is_regular_file(path, error))
    throw devs::InputError("there is no plain file " + path);
  if (text == nullptr) text = std::make_shared<const std::string>(devs::read_file(path, limit));
  return *(used_[path] = std::move(text));
}

}  // namespace devsc
