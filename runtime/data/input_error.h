#pragma once

#include <stdexcept>

namespace devs {

// A bad command line, or a file that cannot be read, understood or written: exit status 2.
// what() is the whole message without a final line break: `FILE:LINE: error: cause`, or `error: cause`.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace devs
