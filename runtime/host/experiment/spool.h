// Text that must wait for its turn to be written. All but a little of it waits in a temporary file.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace devs {

// Its functions throw InputError. Different spools may be used on different threads.
class Spool {
 public:
  // The end of the text, to be appended to.
  std::string tail;

  void spill_if_long() { spill_beyond(std::size_t{1} << 18); }
  // For text that is complete, of which thousands may wait.
  void settle() { spill_beyond(std::size_t{1} << 11); }

  // Passes on the text piece by piece, and leaves none.
  void drain(const std::function<void(std::string_view)>& take);

  bool has_spilled() const { return !pieces_.empty(); }

 private:
  class Piece;

  void spill_beyond(std::size_t length);

  std::vector<std::shared_ptr<const Piece>> pieces_;
};

}  // namespace devs
