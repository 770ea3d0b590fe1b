#include "runtime/host/experiment/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>

#include "runtime/data/messages.h"

namespace devs {
namespace {

constexpr off_t block_bytes = 4096;

std::string scratch_folder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != 0 ? folder : "/tmp";
}

InputError scratch_error(int code) { return cannot("keep the rows of --log in", scratch_folder(), code); }

// One file without a name serves the whole process, since each spool cannot have a descriptor.
int scratch_file() {
  static const int descriptor = [] {
    std::string path = scratch_folder() + "/devsc-log-XXXXXX";
    const int opened = mkostemp(path.data(), O_CLOEXEC);
    if (opened < 0) throw scratch_error(errno);
    unlink(path.c_str());
    return opened;
  }();
  return descriptor;
}

std::atomic<off_t> scratch_end = 0;

}  // namespace

// Whole blocks of the scratch file, which go back to the disk with it.
class Spool::Piece {
 public:
  explicit Piece(std::string_view text) : length_(text.size()), start_(scratch_end.fetch_add(room())) {
    move_all([&](std::size_t done) { return pwrite(file_, &text[done], length_ - done, start_ + done); });
  }
  Piece(const Piece&) = delete;
  ~Piece() { fallocate(file_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, start_, room()); }

  std::string text() const {
    std::string text(length_, '\0');
    move_all([&](std::size_t done) { return pread(file_, &text[done], length_ - done, start_ + done); });
    return text;
  }

 private:
  off_t room() const { return (static_cast<off_t>(length_) + block_bytes - 1) / block_bytes * block_bytes; }

  void move_all(const auto& move_from) const {
    for (std::size_t done = 0; done < length_;) {
      const ssize_t moved = TEMP_FAILURE_RETRY(move_from(done));
      if (moved <= 0) throw scratch_error(moved < 0 ? errno : EIO);
      done += moved;
    }
  }

  int file_ = scratch_file();
  std::size_t length_;
  off_t start_;
};

void Spool::spill_beyond(std::size_t length) {
  if (tail.size() <= length) return;
  pieces_.push_back(std::make_shared<Piece>(tail));
  std::string().swap(tail);
}

void Spool::drain(const std::function<void(std::string_view)>& take) {
  for (std::shared_ptr<const Piece>& piece : pieces_) {
    take(piece->text());
    piece.reset();
  }
  pieces_.clear();
  take(tail);
  tail.clear();
}

}  // namespace devs
