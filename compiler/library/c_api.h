// The C face of a model: its header, and the C code that joins that to runtime/library/instance.h.
#pragma once

#include <string>

#include "compiler/ir/network.h"

namespace devsc {

struct CApi {
  std::string prefix;
  std::string header;
  std::string wrappers;  // a whole C file; leaving it to the C compiler gets every platform's calling convention right
};

// An empty `prefix` stands for the root's name in lower case. Throws devs::InputError if it cannot be used.
CApi write_c_api(const Network& network, const std::string& prefix);

// What the functions of instance.h are called in a library, in place of `devs_api_`. No name in a model can clash with
// it.
inline std::string internal_prefix(const std::string& prefix) { return prefix + "_0"; }

// A header that declares the model's `extern` functions.
std::string write_externs(const Program& program);

}  // namespace devsc
