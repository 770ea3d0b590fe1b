#include "runtime/data/standard_streams.h"

#include <fcntl.h>
#include <unistd.h>

#include <initializer_list>

namespace devs {

void reserve_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // open() takes the lowest free number, and O_PATH allows neither reading nor writing.
    if (fcntl(stream, F_GETFD) < 0) stream == STDERR_FILENO ? open("/dev/null", O_WRONLY) : open("/", O_PATH);
  }
}

}  // namespace devs
