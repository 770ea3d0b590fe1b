#include "runtime/data/output_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <optional>
#include <utility>

#include "runtime/data/input_file.h"
#include "runtime/data/messages.h"
#include "runtime/data/signals.h"

namespace devs {
namespace {

namespace fs = std::filesystem;

using FileStatus = std::optional<struct stat>;

FileStatus status_of(int descriptor) {
  struct stat status;
  return fstat(descriptor, &status) == 0 ? FileStatus(status) : std::nullopt;
}

FileStatus status_of(const std::string& path, int descriptor_for_dash) {
  if (path == "-") return status_of(descriptor_for_dash);
  struct stat status;
  return stat(path.c_str(), &status) == 0 ? FileStatus(status) : std::nullopt;
}

bool same_file(const FileStatus& first, const FileStatus& second) {
  return first && second && first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}

// Follows symbolic links, even one whose target does not exist yet. Empty if one of them names an open descriptor.
fs::path final_path(fs::path path) {
  constexpr int most_links = 40;
  std::error_code error;
  for (int links = 0; links < most_links && fs::is_symlink(path, error); ++links) {
    const fs::path folder = fs::canonical(fs::absolute(path).parent_path(), error);
    if (folder.string().starts_with("/proc/")) return {};
    path = folder / fs::read_symlink(path, error);
  }
  const fs::path canonical = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : canonical;
}

bool clash(const std::string& output, const std::string& other, int descriptor_for_dash) {
  if (output.empty() || other.empty()) return false;
  const FileStatus status = status_of(output, STDOUT_FILENO);
  if (!status) return other != "-" && final_path(output) == final_path(other);
  // A terminal, a socket and /dev/null keep nothing that could be overwritten.
  const bool keeps = S_ISREG(status->st_mode) || S_ISFIFO(status->st_mode);
  return keeps && same_file(status, status_of(other, descriptor_for_dash));
}

// Waits until the file is on the disk. Returns an errno, or 0. By name, since another program may have replaced it.
int synchronise(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return errno == EACCES ? 0 : errno;
  const int code = fsync(descriptor) == 0 || errno == EINVAL ? 0 : errno;
  close(descriptor);
  return code;
}

// Gives an existing file the contents of `source`. Returns an errno, or 0.
int overwrite(const std::string& path, const std::string& source) {
  const int from = open(source.c_str(), O_RDONLY | O_CLOEXEC);
  const int to = from < 0 ? -1 : open(path.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC);
  ssize_t sent = to < 0 ? -1 : 1;
  while (sent > 0) sent = sendfile(to, from, nullptr, INT32_MAX);
  const int code = sent == 0 && fsync(to) == 0 ? 0 : errno;
  for (const int descriptor : {from, to}) {
    if (descriptor >= 0) close(descriptor);
  }
  return code;
}

}  // namespace

OutputFile::OutputFile(const std::string& path) : name_(path == "-" ? "standard output" : path) {
  const FileStatus status = status_of(path, STDOUT_FILENO);
  if (!status && (errno != ENOENT || path.empty())) throw cannot("write", name_, errno);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    // A file that the shell has opened is written through its descriptor, which knows where to go on.
    if (descriptor_ < 0 && same_file(status, status_of(stream))) descriptor_ = fcntl(stream, F_DUPFD_CLOEXEC, 0);
  }
  if (descriptor_ >= 0) return;

  if (!status || S_ISREG(status->st_mode)) target_ = final_path(path);
  if (target_.empty()) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (descriptor_ < 0) throw cannot("write", name_, errno);
    return;
  }
  if (status && access(target_.c_str(), W_OK) != 0) throw cannot("write", name_, errno);
  descriptor_ = open_temporary(fs::path(target_).parent_path());
  if (status) fchmod(descriptor_, status->st_mode & ACCESSPERMS);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) {
    if (target_.empty()) write_through({});
    close(descriptor_);
  }
  if (temporary_.empty()) return;
  unlink(temporary_.c_str());
  forget_on_signal(temporary_.c_str());
}

// Not mkstemp, whose files ignore the umask and the folder's default permissions.
int OutputFile::open_temporary(const std::string& folder) {
  static std::atomic<unsigned> count;
  while (true) {
    const std::string path = fs::path(folder) / (".devs-" + std::to_string(getpid()) + "-" + std::to_string(++count));
    const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    if (descriptor >= 0) {
      temporary_ = path;
      remove_on_signal(temporary_.c_str());
      return descriptor;
    }
    if (errno != EEXIST) throw cannot("write", name_, errno);
  }
}

const std::string& OutputFile::temporary_path() {
  if (temporary_.empty()) {
    std::error_code error;
    const fs::path folder = fs::temp_directory_path(error);
    if (error) throw cannot("write", "a temporary file for " + name_, error.value());
    close(open_temporary(folder));
  }
  return temporary_;
}

void OutputFile::write_through(std::string_view text) noexcept {
  send({buffer_.get(), std::exchange(buffered_, 0)});
  if (text.size() > capacity) return send(text);
  buffered_ = text.copy(buffer_.get(), capacity);
}

void OutputFile::send(std::string_view text) noexcept {
  while (!text.empty() && failure_ == 0) {
    const ssize_t count = ::write(descriptor_, text.data(), text.size());
    if (count >= 0) {
      text.remove_prefix(count);
    } else if (errno == EAGAIN) {
      pollfd ready = {descriptor_, POLLOUT, 0};
      poll(&ready, 1, -1);
    } else if (errno != EINTR) {
      failure_ = errno;
    }
  }
}

void OutputFile::flush() {
  write_through({});
  if (failure_ != 0) throw cannot("write", name_, failure_);
}

void OutputFile::complete() {
  if (descriptor_ < 0) return;
  if (target_.empty() && !temporary_.empty()) {
    InputFile filled(temporary_);
    for (std::string piece; filled.read_more(piece); piece.clear()) write(piece);
  }
  flush();
  if (close(std::exchange(descriptor_, -1)) != 0) throw cannot("write", name_, errno);
  if (const int code = target_.empty() ? 0 : synchronise(temporary_)) throw cannot("write", name_, code);
}

void OutputFile::commit() {
  complete();
  if (target_.empty()) return;
  // From here on the temporary may be the only whole copy, so nothing removes it but success.
  forget_on_signal(temporary_.c_str());
  const std::string finished = std::exchange(temporary_, {});
  if (rename(finished.c_str(), target_.c_str()) == 0) return;
  // A file that is mounted by itself, or another user's in a sticky folder, can be written but not replaced.
  if (const int code = errno == EBUSY || errno == EPERM ? overwrite(target_, finished) : errno) {
    throw InputError(cannot("write", name_, code).fault() + "; the finished file is kept as " + finished);
  }
  unlink(finished.c_str());
}

std::unique_ptr<OutputFile> open_if_named(const std::string& path) {
  return path.empty() ? nullptr : std::make_unique<OutputFile>(path);
}

void commit_all(const std::vector<OutputFile*>& files) {
  for (OutputFile* file : files) {
    if (file != nullptr) file->flush();
  }
  for (OutputFile* file : files) {
    if (file != nullptr) file->complete();
  }
  // One that cannot be put in its place is no reason to lose the others.
  std::string faults;
  for (OutputFile* file : files) {
    try {
      if (file != nullptr) file->commit();
    } catch (const InputError& error) {
      faults += faults.empty() ? error.fault() : "\n" + std::string(error.what());
    }
  }
  if (!faults.empty()) throw InputError(faults);
}

void check_distinct(const std::vector<NamedPath>& outputs, const std::vector<NamedPath>& inputs) {
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    const auto check = [&](const NamedPath& other, int descriptor_for_dash) {
      if (!clash(output->path, other.path, descriptor_for_dash)) return;
      throw InputError(output->role + " would overwrite " + other.role + ": " + other.path + " is the same file");
    };
    for (const NamedPath& input : inputs) check(input, STDIN_FILENO);
    for (auto earlier = outputs.begin(); earlier != output; ++earlier) check(*earlier, STDOUT_FILENO);
  }
}

bool is_standard_output(const std::string& path) {
  return path == "-" || same_file(status_of(path, STDOUT_FILENO), status_of(STDOUT_FILENO));
}

}  // namespace devs
