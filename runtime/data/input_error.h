#pragma once

#include <stdexcept>
#include <string>

namespace devs {

// A bad command line, or a file that cannot be read, understood or written: exit status 2.
// what() is the whole message without a final line break: `FILE:LINE: error: cause`, or `error: cause`.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& cause) : std::runtime_error("error: " + cause), fault_(cause) {}
  InputError(const std::string& place, const std::string& cause)
      : std::runtime_error(place + ": error: " + cause), fault_(place + ": " + cause) {}

  // The place and the cause alone, to be quoted in another error.
  const std::string& fault() const { return fault_; }

 private:
  std::string fault_;
};

}  // namespace devs
