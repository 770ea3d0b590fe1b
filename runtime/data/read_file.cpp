#include "runtime/data/read_file.h"

#include "runtime/data/input_error.h"
#include "runtime/data/input_file.h"
#include "runtime/data/limits.h"

namespace devs {

std::string read_file(const std::string& path, std::size_t limit) {
  InputFile file(path);
  std::string text;
  while (file.read_more(text)) {
    if (text.size() <= limit) continue;
    const std::string size = limit % limits::mebibyte == 0 ? std::to_string(limit / limits::mebibyte) + " MiB"
                                                           : std::to_string(limit) + " bytes";
    throw InputError(file.name() + " is larger than the limit of " + size);
  }
  return text;
}

}  // namespace devs
