#include "runtime/data/input_file.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "runtime/data/messages.h"
#include "runtime/data/signals.h"

namespace devs {

InputFile::InputFile(const std::string& path, bool may_wait)
    : name_(path == "-" ? standard_input_name : path),
      descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(path.c_str(), O_RDONLY | O_CLOEXEC | (may_wait ? 0 : O_NONBLOCK))) {
  if (descriptor_ >= 0) return;
  const int code = errno;
  if (interrupted()) throw Interrupted();
  throw cannot("read", name_, code);
}

InputFile::~InputFile() { close(descriptor_); }

bool InputFile::read_more(std::string& text) {
  char piece[1 << 16];
  while (!interrupted()) {
    const ssize_t count = read(descriptor_, piece, sizeof piece);
    if (count >= 0) {
      text.append(piece, count);
      return count > 0;
    }
    if (errno == EAGAIN) {
      pollfd ready = {descriptor_, POLLIN, 0};
      poll(&ready, 1, -1);
    } else if (const int code = errno; code != EINTR) {
      throw cannot("read", name_, code);
    }
  }
  throw Interrupted();
}

void check_readable(const std::string& path) {
  if (path == "-") return;
  if (access(path.c_str(), R_OK) != 0) throw cannot("read", path, errno);
  if (std::filesystem::is_directory(path)) throw cannot("read", path, EISDIR);
}

}  // namespace devs
